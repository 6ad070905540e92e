uniform sampler2D materials;
in ivec4 normal;
in vec2 uv;
in uvec4 finish;
// At the pixel's middle a sliver's normal would be extrapolated, and show as dashes.
centroid out vec3 at, facing;
out vec2 surfaceUv;
// Linear color with 1 for a wall cap or -1 minus a model texture's layer, then the texels of `pack_materials` and `SlotPose::to_texels`.
flat out vec4 base, pattern, response, tint;

void main() {
  at = getCutPosition();
  facing = rotateByPose(vec3(normal.xyz));
  surfaceUv = uv;
  // Crops a lowered wall's pattern instead of compressing it.
  if (uv.y == position.y) surfaceUv.y = min(uv.y, poseState.y);
  vec3 encoded = vec3(finish.rgb) / 255.0;
  base = vec4(encoded * (encoded * (encoded * 0.3053 + 0.6822) + 0.0125), normal.w);
  pattern = fetchEntry(materials, int(finish.a) * 2);
  response = fetchEntry(materials, int(finish.a) * 2 + 1);
  tint = fetchEntry(poses, int(slot) * 3 + 2);
  gl_Position = clipIfHidden(toClip * vec4(at, 1.0));
}
