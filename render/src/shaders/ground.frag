// The building's ground shadow: contact, ambient and sun terms.
uniform sampler2D zones;
in vec2 uv;
out vec4 color;

void main() {
  vec2 away = toSun.xz * min(1.0 / max(toSun.y, 0.1), 1.5) * toSun.w, sampleOffset = vec2(1.0, 0.0);
  vec3 shade = vec3(0.0);
  for (int i = 0; i < 32; i++) {
    float fraction = (float(i) + 0.5) / 32.0;
    sampleOffset = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * sampleOffset;
    shade.x += textureLod(zones, uv + sampleOffset * fraction * 0.3 * area.z, 2.5).g;
    shade.y += textureLod(zones, uv + sampleOffset * fraction * 2.2 * area.z, 5.0).g;
    shade.z += textureLod(zones, uv + (away * (0.25 + fraction) + sampleOffset * fraction * 0.6) * area.z, 4.0).g;
  }
  color = vec4(shade / 32.0, 1.0);
}
