// The direct light that each point of the plan reflects: from its floor in rgb, and from a wall there in alpha.
uniform sampler2DShadow sunDepth;
uniform mat4 toSunlight;
in vec2 uv;
out vec4 color;

void main() {
  vec3 at = vec3(uv.x * area.w + area.x, 0.0, uv.y * area.w + area.y), toLight;
  Zone zone = getZone(at, vec3(0.0));
  // Light lands on top of low furniture.
  at.y = min(textureLod(heights, uv, 0.0).r * MAX_HEIGHT_M, 0.9) + 0.05;
  vec3 onFloor = vec3(0.0), onWall = vec3(0.0);
  for (int i = 0; i < zone.count; i++) {
    Light light = getLight(zone, i);
    onFloor += light.color * getAttenuation(light, at, toLight) * saturate(toLight.y);
    onWall += light.color * getAttenuation(light, vec3(at.x, 1.4, at.z), toLight);
  }
  vec3 sunUv = (toSunlight * vec4(at, 1.0)).xyz * 0.5 + 0.5;
  if (toSun.w > 0.0) onFloor += sun.rgb * toSun.y * textureLod(sunDepth, sunUv, 0.0);
  color = sqrt(vec4(onFloor * mix(zone.floor, vec3(0.6), 0.45), getLuminance(onWall)) / MAX_BOUNCE);
}
