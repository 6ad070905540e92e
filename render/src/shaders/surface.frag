uniform sampler2DArray patterns;
uniform sampler2DShadow sunDepth;
uniform sampler2D occlusion, bounceMap;
uniform mat4 toSunlight;
// The opacity, whether `occlusion` holds this frame's, and the size of a texel of `sunDepth`.
uniform vec4 options;
centroid in vec3 at, facing;
in vec2 surfaceUv;
flat in vec4 base, pattern, response, tint;
out vec4 color;

vec3 getAlbedo(vec3 normal) {
  vec2 uv = surfaceUv;
  float pixel = sqrt(length(dFdx(surfaceUv)) * length(dFdy(surfaceUv)));
  vec3 tone = vec3(1.0);
  for (float iteration = min(pattern.w, 1.0); iteration > 0.5; iteration -= 1.0) tone = applyTiling(uv, pattern.w, pixel, abs(normal.y) < 0.5);
  float level = log2(pixel * pattern.y * 512.0 + 1e-6);
  vec3 grain = textureLod(patterns, vec3(uv * pattern.y, pattern.x), level).rgb * 2.0 - 1.0;
  return min(base.rgb * tone * (1.0 + grain * pattern.z), 0.95);
}

float sampleSunShadow(vec3 normal) {
  int taps = toSun.w > 0.0 && dot(normal, toSun.xyz) > 0.0 ? 1 + int(options.y) * 7 : 0;
  vec3 uv = (toSunlight * vec4(at + normal * options.z * 3.2 + toSun.xyz * options.z, 1.0)).xyz * 0.5 + 0.5;
  float lit = 0.0;
  vec2 sampleOffset = vec2(2.4 / 2048.0, 0.0) * options.y;
  for (int i = 0; i < taps; i++) {
    sampleOffset = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * sampleOffset;
    lit += textureLod(sunDepth, uv + vec3(sampleOffset * sqrt((float(i) + 0.5) / 8.0), 0.0), 0.0);
  }
  return lit / max(float(taps), 1.0);
}

// An edge pixel covers two faces but stores the occlusion of one, so neighbors are weighted by surface key.
vec2 sampleOcclusion(vec3 normal) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 5; i++) {
    ivec2 pixel = ivec2(gl_FragCoord.xy) + ivec2(int(i == 1) - int(i == 2), int(i == 3) - int(i == 4));
    vec4 found = texelFetch(occlusion, clamp(pixel, ivec2(0), ivec2(screen.xy) - 1), 0);
    vec2 apart = found.ba - encodeSurfaceKey(at, normal);
    apart.y = fract(apart.y + 0.5) - 0.5;
    sum += vec3(found.rg, 1.0) * (i == 0 ? 3.0 : 1.0) / (0.002 + dot(apart, apart * vec2(1.0, 6.0)));
  }
  return sum.xy / sum.z;
}

// In first person, part of the zone's uniform ambient light gives way to light bounced from nearby floors and walls.
vec3 getAmbient(Zone zone, vec3 normal) {
  if (eye.w == 0.0 || zone.count == 0) return zone.ambient;
  vec4 bounced = textureLod(bounceMap, toMapUv(at.xz + normal.xz * 0.12), 0.0);
  bounced *= bounced * MAX_BOUNCE;
  vec3 fromWalls = zone.ambient / (getLuminance(zone.ambient) + 1e-4) * bounced.a * 0.42;
  return mix(zone.ambient, zone.ambient * 0.58 + bounced.rgb * (0.7 - 0.5 * normal.y) + fromWalls, eye.w);
}

// Normalized Blinn-Phong highlight.
float getSpecular(vec3 normal, vec3 toLight, vec3 view, float roughness) {
  float power = 2.0 / (roughness * roughness * roughness + 0.004);
  return pow(saturate(dot(normal, normalize(toLight + view))), power) * (power + 8.0) / 8.0;
}

// Linear in the midtones, so that finishes keep their color, with a desaturating shoulder.
vec3 toneMap(vec3 light) {
  light -= min(light, 0.1) * (1.0 - min(light, 0.1) * 5.0) * 0.4;
  vec3 over = max(light - 0.55, 0.0);
  vec3 each = min(light, 0.55) + over / (1.0 + over / 0.47);
  float peak = max(light.r, max(light.g, light.b)) + 1e-5;
  return pow(mix(each, light * max(each.r, max(each.g, each.b)) / peak, 0.42), vec3(1.0 / 2.2));
}

void main() {
  vec3 normal = normalize(facing), view = normalize(eye.xyz - at), albedo = getAlbedo(normal);
#ifdef MODEL_TEXTURES
  applyModelTexture(albedo, surfaceUv, -1.0 - base.a);
#endif
  Zone zone = getZone(at, normal);
  float roughness = response.x, metal = response.y, glancing = 1.0 - saturate(dot(normal, view));

  // Without the occlusion pass, the floor still darkens under furniture.
  float under = textureLod(heights, toMapUv(at.xz), 3.0).a * saturate(1.0 - at.y * 12.0);
  vec2 estimate = vec2(0.84, 0.8) * (1.0 - 0.75 * under) * (0.85 + 0.15 * saturate(at.y + normal.y));
  vec2 visibility = estimate;
  for (float iteration = options.y; iteration > 0.5; iteration -= 1.0) visibility = sampleOcclusion(normal);

  vec3 direct = vec3(0.0), gloss = vec3(0.0), toLight;
  for (int i = 0; i < zone.count; i++) {
    Light light = getLight(zone, i);
    vec3 radiance = light.color * getAttenuation(light, at, toLight);
    radiance *= getWrappedDiffuse(normal, toLight);
    direct += radiance;
    gloss += radiance * getSpecular(normal, toLight, view, max(roughness, 0.42));
  }
  float directVisibility = mix(0.1, 1.0, visibility.y) * mix(visibility.x, 1.0, 0.5);
  vec3 sunlight = sun.rgb * saturate(dot(normal, toSun.xyz)) * sampleSunShadow(normal);
  // Lower exposure outdoors.
  sunlight *= zone.count == 0 ? 0.11 + 0.35 * saturate(normal.y) : 1.0;
  direct = direct * directVisibility + sunlight;
  gloss = gloss * directVisibility + sunlight * getSpecular(normal, toSun.xyz, view, max(roughness, 0.3));

  // Upward light is tinted by the floor, and occluded light by repeated bounces off the surface.
  vec3 bounce = mix(vec3(1.0), zone.floor * 0.4 + 0.66, saturate(0.45 - normal.y * 0.55)) * (1.15 - 0.17 * saturate(normal.y));
  vec3 ambient = getAmbient(zone, normal) * bounce * visibility.x / (1.0 - albedo * vec3(0.42, 0.34, 0.25) * (1.0 - visibility.x));
  ambient *= 1.0 + 0.13 * dot(normal.xz, vec2(-0.6, 0.8));

  float fresnel = 0.04 + 0.5 * pow(glancing, 5.0) * (1.0 - roughness);
  // Procedural environment map: a dark floor, and a bright band for windows and ceiling.
  vec3 mirrored = reflect(-view, normal);
  float band = 1.25 + 0.6 * sin(mirrored.x * 5.0 + mirrored.z * 3.0 + (at.x + at.y + at.z) * 2.0) * (1.0 - roughness);
  vec3 room = zone.ambient * mix(zone.floor * 0.3 + 0.45 + 0.5 * step(0.99, metal), vec3(band), smoothstep(-0.3 - roughness, 0.3 + roughness, mirrored.y)) * visibility.x;
  vec3 light = albedo * (ambient + direct) * (1.0 - metal) * (1.0 + response.z * glancing * glancing);
  light += mix(vec3(fresnel), albedo, metal) * (room * mix(1.0 - roughness, 1.0, metal) + gloss * (1.0 - 0.7 * roughness) + direct * metal * 0.15);

  vec3 glow = (albedo * 0.7 + 0.3) * vec3(3.0, 1.85, 0.85) * (1.0 - 0.55 * glancing);
  light = mix(light, glow, response.w * sun.w);
  light = mix(light, base.rgb * (1.0 - 0.7 * sun.w), max(base.a, 0.0));

  float bloom = response.w * sun.w + saturate(getLuminance(sunlight * albedo) * 0.1);
  vec3 result = toneMap(light);
  result = mix(result, tint.rgb * (0.55 + 0.6 * getLuminance(result)), tint.a * (0.8 + glancing));
  color = vec4(result + (hash(gl_FragCoord.xy).x - 0.5) / 255.0, options.x < 1.0 ? options.x : bloom);
}
