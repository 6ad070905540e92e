// Red is ambient visibility, and green is the visibility of windows and lamps.

// 1 if the height map is solid at `at`, or between it and the previous ray height `from`.
float isOccupied(vec3 at, float from) {
  vec4 column = texelFetch(heights, ivec2(clamp(toMapUv(at.xz), 0.0, 0.999) * 1024.0), 0) * MAX_HEIGHT_M;
  return float((at.y < column.b && column.b > 0.0) || (min(at.y, from) < column.r && max(at.y, from) > MAX_HEIGHT_M - column.g));
}

// Short-range occlusion from the depth buffer.
float computeScreenSpaceOcclusion(ivec2 pixel, vec3 at, vec3 normal, float rotation, float phase) {
  const float RADIUS_M = 0.3;
  vec4 clip = toClip * vec4(at, 1.0);
  float focal = length(vec3(toClip[0][1], toClip[1][1], toClip[2][1]));
  float radius = min(RADIUS_M * focal * screen.y * 0.5 / clip.w, screen.y * 0.12), sum = 0.0;
  for (int i = 0; i < 6; i++) {
    float angle = (rotation + float(i) * 0.382) * 2.0 * PI, fraction = (float(i) + phase) / 6.0;
    vec2 shift = vec2(cos(angle), sin(angle)) * (1.5 + radius * fraction * (0.35 + 0.65 * fraction));
    vec3 offset = getWorldPosition(clampToScreen(pixel + ivec2(shift))) - at;
    float distanceSquared = dot(offset, offset);
    sum += saturate((dot(offset, normal) - 0.002) * inversesqrt(distanceSquared + 1e-6) - 0.12) * saturate(1.0 - distanceSquared / (2.0 * RADIUS_M * RADIUS_M));
  }
  return saturate(1.0 - sum * 0.25);
}

// Long-range occlusion from the height map, which includes off-screen geometry.
float computeHeightMapOcclusion(vec3 at, vec3 normal, float rotation, float phase) {
  float visibility = 0.0;
  for (int ray = 0; ray < 2; ray++) {
    float up = 1.0 - (phase + float(ray)) * 0.95, angle = (rotation + float(ray) * 0.5) * 2.0 * PI;
    vec3 direction = normalize(normal * (1.1 + 0.7 * saturate(normal.y)) + vec3(sqrt(1.0 - up * up) * vec2(cos(angle), sin(angle)), up).xzy);
    float clear = 1.0, from;
    for (int i = 0; i < 5; i++) {
      float fraction = (float(i) + fract(rotation * 4.0 + phase) * 0.9 + 0.3) / 5.2;
      vec3 next = at + direction * fraction * fraction * 1.3;
      clear = min(clear, 1.0 - isOccupied(next, i == 0 ? next.y : from) * (1.0 - 0.35 * fraction * fraction));
      from = next.y;
    }
    visibility += clear * 0.5;
  }
  return visibility;
}

// Traces one shadow ray to a light chosen in proportion to its contribution.
float computeLightVisibility(vec3 at, vec3 normal, float rotation, float phase, float lightSample) {
  Zone zone = getZone(at, normal);
  float total = 0.0, weights[10];
  vec3 toLight;
  for (int i = 0; i < zone.count; i++) {
    Light light = getLight(zone, i);
    total += getLuminance(light.color) * getAttenuation(light, at, toLight) * getWrappedDiffuse(normal, toLight);
    weights[i] = total;
  }
  int chosen = 0;
  for (int i = 0; i < zone.count - 1; i++) chosen += int(weights[i] < total * lightSample);
  Light light = getLight(zone, chosen);
  vec2 spread = vec2(rotation, phase) * 2.0 - 1.0;
  vec3 pane = vec3(-light.form.y, 0.0, light.form.x) * spread.x * light.form.z + vec3(0.0, spread.y * light.form.w * 0.8 + 0.15, 0.0);
  vec3 end = light.at + (light.form.z > 0.0 ? pane + vec3(light.form.x, 0.0, light.form.y) * 0.3 : vec3(spread.x, lightSample - 0.5, spread.y) * 0.12);
  float hidden = 0.0, from;
  for (int i = 0; i < 12; i++) {
    float fraction = (float(i) + fract(rotation * 4.0 + lightSample * 2.0) + 0.3) / 12.6;
    vec3 next = mix(at, end, fraction * (0.25 + 0.75 * fraction));
    hidden = max(hidden, isOccupied(next, i == 0 ? next.y : from));
    from = next.y;
  }
  return zone.count == 0 ? 1.0 : 1.0 - hidden;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(normals, pixel, 0);
  color = vec4(1.0);
  // Software renderers skip a zero-iteration loop, but evaluate both sides of an `if`.
  for (float iteration = surface.a; iteration > 0.5; iteration -= 1.0) {
    vec3 at = getWorldPosition(pixel), normal = normalize(surface.xyz - 0.5), lifted = at + normal * 0.035;
    float index = float((pixel.x % 6) + (pixel.y % 6) * 6);
    float phase = (mod(index * 11.0, 36.0) + 0.5) / 36.0, rotation = fract(phase * 36.0 * 0.618034), lightSample = fract(phase * 36.0 * 0.754878);
    color.r = computeScreenSpaceOcclusion(pixel, at, normal, rotation, phase) * mix(0.42 - 0.22 * saturate(normal.y), 1.0, computeHeightMapOcclusion(lifted, normal, rotation, phase));
    color.g = computeLightVisibility(lifted, normal, rotation, phase, lightSample);
  }
}
