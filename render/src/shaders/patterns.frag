// One tileable pattern of `materials::patterns`. 0.5 leaves the finish's color unchanged.
// Each entry of `layers` is an operation, its cells along u and v, and its amount.
uniform sampler2D layers;
// The index of the pattern's first layer, and its layer count.
uniform vec4 range;
in vec2 uv;
out vec4 color;

vec3 hashCell(vec2 cell, vec2 cells) { return hash(mod(cell + 0.5, cells) - 0.5 + cells); }

// Smooth noise from -1 to 1. `at` is in cells.
float sampleNoise(vec2 at, vec2 cells) {
  vec2 low = floor(at), fraction = smoothstep(0.0, 1.0, fract(at));
  vec4 corners = vec4(hashCell(low, cells).x, hashCell(low + vec2(1, 0), cells).x, hashCell(low + vec2(0, 1), cells).x, hashCell(low + 1.0, cells).x);
  vec2 row = mix(corners.xz, corners.yw, fraction.x);
  return mix(row.x, row.y, fraction.y) * 2.0 - 1.0;
}

// Offset to the nearest Voronoi site. `random` receives that site's hash.
vec2 findNearestSite(vec2 at, vec2 cells, out vec3 random) {
  vec2 best = vec2(9.0);
  for (int i = 0; i < 9; i++) {
    vec2 cell = floor(at) + vec2(i % 3, i / 3) - 1.0;
    vec3 own = hashCell(cell, cells);
    vec2 offset = cell + own.xy - at;
    if (dot(offset, offset) < dot(best, best)) { best = offset; random = own; }
  }
  return best;
}

vec3 scatterChips(vec3 tone, vec2 offset, vec3 random, float cells, float amount) {
  offset = mat2(cos(random.x * 9.0), sin(random.x * 9.0), -sin(random.x * 9.0), cos(random.x * 9.0)) * offset;
  float chip = max(abs(offset.x) * 1.3 + offset.y * 0.5, max(-offset.y, offset.y * 0.8 + offset.x * 0.3));
  float pick = fract(random.z * 13.0);
  vec3 stone = pick < 0.4 ? vec3(0.2) : pick < 0.65 ? vec3(-0.3, -0.3, -0.28) : pick < 0.9 ? vec3(-0.05, -0.3, -0.45) : vec3(-0.6);
  return mix(tone, stone, smoothstep(0.0, cells / 400.0, 0.06 + random.z * random.z * amount - chip));
}

void main() {
  vec3 tone = vec3(0.0), random;
  float phase = 0.0, strength = 1.0;
  for (int i = 0; i < int(range.y); i++) {
    vec4 layer = fetchEntry(layers, int(range.x) + i);
    int operation = int(layer.x);
    vec2 at = uv * layer.yz;
    float amount = layer.w, line = fract(at.x + at.y + phase);
    if (operation < 3) {
      float noise = amount * sampleNoise(at, layer.yz);
      if (operation == 0) tone += noise;
      else if (operation == 1) phase += noise;
      else strength += noise;
    }
    else if (operation == 3) tone += amount * (strength * smoothstep(0.45, 0.95, line) * (1.0 - smoothstep(0.9, 1.0, line)) - 0.3);
    else if (operation == 4) tone += amount * strength * (1.0 - smoothstep(0.0, 0.064, abs(line - 0.5)));
    else if (operation < 7) {
      vec2 offset = findNearestSite(at, layer.yz, random);
      if (operation == 5) tone = scatterChips(tone, offset, random, layer.y, amount);
      else tone += amount * (0.18 - dot(offset, offset) + (random.z - 0.5) * 0.4);
    }
    else if (operation == 7) tone += amount * sin(at.x * 2.0 * PI) * sin(at.y * 2.0 * PI);
    else if (operation == 8) tone += amount * (0.75 - smoothstep(0.22, 0.34, length(fract(at) - 0.5)));
    else tone *= 1.05 + amount * vec3(-1.0, 0.0, 1.0);
  }
  color = vec4(0.5 + tone * 0.5, 1.0);
}
