// Gathers `sources` around each point of the plan. Only its own zone counts, so no light crosses a wall.
uniform sampler2D sources, zones;
in vec2 uv;
out vec4 color;

const int TAP_COUNT = 64;
// The height of the receiver above the floor, which sets how far light spreads.
const float SPREAD_M = 1.1;

void main() {
  float zone = textureLod(zones, uv, 0.0).r;
  vec4 sum = vec4(0.0);
  float count = 1e-3;
  vec2 direction = vec2(1.0, 0.0);
  for (int i = 0; i < (zone > 0.0 ? TAP_COUNT : 0); i++) {
    direction = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * direction;
    // The taps are distributed as the form factor of a plane is.
    float fraction = 0.94 * (float(i) + 0.5) / float(TAP_COUNT);
    vec2 tap = uv + direction * SPREAD_M * sqrt(fraction / (1.0 - fraction)) * area.z;
    float weight = float(abs(textureLod(zones, tap, 0.0).r - zone) < 0.001);
    vec4 source = textureLod(sources, tap, 0.0);
    sum += source * source * weight;
    count += weight;
  }
  color = sqrt(sum / count);
}
