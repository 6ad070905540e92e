// Lights of the zone that contains a point, in the layout of `LightZones::to_texels`.
uniform sampler2D zones, heights, lights;

// The bounce maps hold the square root of light over this.
const float MAX_BOUNCE = 4.0;

struct Zone { vec3 ambient, floor; int first, count; };
struct Light { vec3 at, color; vec4 form; };

Zone getZone(vec3 at, vec3 normal) {
  vec2 uv = clamp(toMapUv(at.xz) + normal.xz * 0.0015, 0.0, 0.999);
  int zoneIndex = at.y < -0.02 ? 0 : int(texelFetch(zones, ivec2(uv * 1024.0), 0).r * 255.0 + 0.5);
  vec4 head = fetchEntry(lights, zoneIndex * 2), tail = fetchEntry(lights, zoneIndex * 2 + 1);
  return Zone(head.rgb, tail.rgb, int(tail.w), int(head.w));
}

Light getLight(Zone zone, int index) {
  int first = zone.first + index * 3;
  return Light(fetchEntry(lights, first).xyz, fetchEntry(lights, first + 1).rgb, fetchEntry(lights, first + 2));
}

// Attenuation of `light` at `at`. `toLight` receives the direction to it.
float getAttenuation(Light light, vec3 at, out vec3 toLight) {
  vec3 offset = light.at - at, side = vec3(-light.form.y, 0.0, light.form.x);
  bool window = light.form.z > 0.0;
  // Approximates an area light by shifting toward its nearest point.
  offset -= side * clamp(dot(offset, side), -light.form.z, light.form.z) * 0.6;
  float distanceSquared = dot(offset, offset), glass = 4.0 * light.form.z * light.form.w;
  toLight = offset * inversesqrt(distanceSquared + 1e-4);
  float ahead = saturate(0.12 - 0.88 * dot(toLight.xz, light.form.xy));
  float fromSky = glass * ahead * (1.0 + 0.35 * toLight.y) / (PI * distanceSquared + 2.2 * glass);
  float emission = light.form.x * smoothstep(0.55, 0.8, -toLight.y) + light.form.y * smoothstep(0.45, 0.75, toLight.y);
  return window ? fromSky : (0.42 + emission * 1.3) / (distanceSquared + 0.3);
}

// Wrapped diffuse term, which approximates the soft light of a shade or a window.
float getWrappedDiffuse(vec3 normal, vec3 toLight) { return saturate(dot(normal, toLight) * 0.85 + 0.15); }
