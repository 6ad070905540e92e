// The surroundings are lit for each vertex, which keeps a pixel of them as cheap as one of the backdrop.
// Two texels for each slot: its base and the height at which it is cut, then its scale and whether a cut is capped.
uniform sampler2D slots;
uniform mat4 toSunlight;
// The size of a texel of `siteDepth`, and the grass's material index and pattern layer.
uniform vec4 siteOptions;
in vec3 position;
in float slot;
in ivec4 normal;
in vec2 uv;
in uvec4 finish;
centroid out vec3 at, shadedColor, sunlitColor;
out vec3 shadowUv;
out vec2 surfaceUv;
// The color that distance fades to, and the strength of the grain.
flat out vec4 haze;

vec3 encodeLight(vec3 light) {
  vec3 over = max(light - 0.6, 0.0);
  return pow(min(light, 0.6) + over / (1.0 + over / 0.4), vec3(1.0 / 2.2));
}

void main() {
  vec4 origin = fetchEntry(slots, int(slot) * 2), state = fetchEntry(slots, int(slot) * 2 + 1);
  at = mix(origin.xyz, position, state.x);
  vec3 facing = normalize(vec3(normal.xyz)), encoded = vec3(finish.rgb) / 255.0;
  vec3 albedo = encoded * (encoded * (encoded * 0.3053 + 0.6822) + 0.0125);
  if (at.y > origin.w && state.y > 0.0 && abs(facing.y) > 0.1) {
    facing = vec3(0.0, 1.0, 0.0);
    albedo = vec3(0.62, 0.58, 0.5);
  }
  at.y = min(at.y, origin.w);

  float isFoliage = float(float(finish.a) == siteOptions.y), cosine = dot(facing, toSun.xyz);
  vec3 ambient = sky.rgb * mix(vec3(0.5, 0.47, 0.42), vec3(0.7, 0.74, 0.8), facing.y * 0.5 + 0.5) * (1.0 + 0.95 * eye.w) + vec3(0.035, 0.024, 0.014) * sun.w;
  vec3 direct = (sun.rgb + sun.r * vec3(0.0, 0.1, 0.15)) * saturate(mix(cosine, cosine * 0.7 + 0.25, isFoliage)) * 0.27;
  shadedColor = encodeLight(albedo * ambient);
  sunlitColor = encodeLight(albedo * (ambient + direct));
  shadowUv = (toSunlight * vec4(at + (facing * 2.5 + toSun.xyz * 2.0) * siteOptions.x, 1.0)).xyz * 0.5 + 0.5;
  surfaceUv = uv * 0.14;
  haze = vec4(mix(getPageColor(), sqrt(sky.rgb * vec3(0.91, 0.945, 0.965)), eye.w), mix(0.07, 0.32, isFoliage));
  gl_Position = toClip * vec4(at, 1.0);
}
