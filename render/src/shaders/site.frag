// The surroundings. They fade into the page around a dollhouse, and into the horizon in first person.
// DETAILED adds grain and soft shadows. FIRST_PERSON is defined unless eye.w is 0.
uniform sampler2DShadow siteDepth;
uniform sampler2DArray patterns;
// The center of the home's bounding rectangle, and the direction of its x axis.
uniform vec4 homeFrame;
// That rectangle's half size, and the distances from it at which the fade starts and ends.
uniform vec4 fadeRange;
uniform vec4 siteOptions;
centroid in vec3 at, shadedColor, sunlitColor;
in vec3 shadowUv;
in vec2 surfaceUv;
flat in vec4 haze;
out vec4 color;

float sampleSiteShadow(vec2 texelOffset) {
  return textureLod(siteDepth, vec3(shadowUv.xy + texelOffset / 2048.0, min(shadowUv.z, 1.0)), 0.0);
}

void main() {
#ifdef DETAILED
  float lit = (sampleSiteShadow(vec2(0.7, 0.4)) + sampleSiteShadow(vec2(-0.7, -0.4))) * 0.5;
  float grain = 1.0 + haze.a * (textureLod(patterns, vec3(surfaceUv, siteOptions.z), 1.5 + eye.w).g * 2.0 - 1.0);
  float dither = (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
#else
  float lit = sampleSiteShadow(vec2(0.0)), grain = 1.0, dither = 0.0;
#endif
  lit = max(lit, max(abs(shadowUv.x - 0.5), abs(shadowUv.y - 0.5)) * 20.0 - 9.0);

  vec2 offset = at.xz - homeFrame.xy;
  float gap = length(max(abs(vec2(dot(offset, homeFrame.zw), dot(offset, vec2(-homeFrame.w, homeFrame.z)))) - fadeRange.xy, 0.0));
  float fade = 0.24 + 0.76 * smoothstep(fadeRange.z, fadeRange.w, gap + max(at.y - 3.0, 0.0) * 0.5);
  vec3 result = mix(mix(shadedColor, sunlitColor, min(lit, 1.0)) * grain, haze.rgb, fade * (1.0 - eye.w));
#ifdef FIRST_PERSON
  float range = distance(at, eye.xyz);
  result = mix(result, haze.rgb, (0.06 + 0.5 * range / (range + 130.0)) * eye.w);
  // A software renderer skips a loop of no iterations, but not a branch.
  for (float far = step(115.0, range); far > 0.5; far -= 1.0) result = mix(result, getOutdoorColor((at - eye.xyz) / range), smoothstep(115.0, 148.0, range) * eye.w);
#endif
  color = vec4(result + dither, 0.0);
}
