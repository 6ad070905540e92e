// Access to the depth and normal pre-pass.
uniform sampler2D depths, normals;
out vec4 color;

vec3 getWorldPosition(ivec2 pixel) {
  vec3 clip = vec3((vec2(pixel) + 0.5) * screen.zw, texelFetch(depths, pixel, 0).r) * 2.0 - 1.0;
  vec4 at = fromClip * vec4(clip, 1.0);
  return at.xyz / at.w;
}

ivec2 clampToScreen(ivec2 pixel) { return clamp(pixel, ivec2(0), ivec2(screen.xy) - 1); }
