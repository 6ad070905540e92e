// Edge-aware blur over one tile of samples. The two end taps are the same sample, so each has half weight.
uniform sampler2D source;
uniform vec4 along;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(normals, pixel, 0);
  color = vec4(1.0, 1.0, 0.0, 0.0);
  for (float iteration = surface.a; iteration > 0.5; iteration -= 1.0) {
    vec3 at = getWorldPosition(pixel), normal = normalize(surface.xyz - 0.5);
    float tolerance = 1.0 / (0.012 + 0.0016 * distance(at, eye.xyz));
    vec3 sum = vec3(0.0);
    for (int i = -3; i <= 3; i++) {
      ivec2 other = clampToScreen(pixel + ivec2(along.xy) * i);
      float similarity = saturate(1.5 - abs(dot(getWorldPosition(other) - at, normal)) * tolerance);
      // A one-pixel edge has no similar neighbors, so other faces keep a minimum weight.
      vec4 neighbor = texelFetch(normals, other, 0);
      similarity *= clamp(dot(neighbor.xyz - 0.5, normal) * 4.0 - 0.6, 0.2, 1.0) * neighbor.a;
      sum += vec3(texelFetch(source, other, 0).rg, 1.0) * (abs(i) == 3 ? 0.5 : 1.0) * (similarity + 1e-4);
    }
    vec2 visibility = sum.xy / sum.z;
    // Increases the contrast of the occlusion, in the second pass only.
    visibility.x *= mix(1.0, 0.1 + 0.9 * visibility.x, along.y);
    color = vec4(visibility, encodeSurfaceKey(at, normal));
  }
}
