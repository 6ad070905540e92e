// The colors behind everything: the page around a dollhouse, and the outdoors in first person.
uniform vec4 sky;
// The height of the ground, and whether the page is dark.
uniform vec4 options;

vec3 getPageColor() {
  vec3 day = mix(vec3(0.965, 0.949, 0.922), vec3(0.125, 0.116, 0.106), options.y);
  vec3 night = mix(vec3(0.165, 0.176, 0.23), vec3(0.085, 0.088, 0.115), options.y);
  vec3 dusk = mix(vec3(0.86, 0.72, 0.64), vec3(0.15, 0.115, 0.115), options.y);
  return mix(mix(day, dusk, saturate(sun.w * 2.2)), night, saturate(sun.w * 1.8 - 0.8));
}

vec3 getOutdoorColor(vec3 ray) {
  float bearing = atan(ray.x, ray.z);
  float crowns = 0.04 + 0.015 * sin(bearing * 7.0) + 0.018 * abs(sin(bearing * 17.0 + 1.0)) + 0.008 * abs(sin(bearing * 43.0));
  float hills = 0.012 + 0.016 * sin(bearing * 3.0 + 1.0) + 0.008 * sin(bearing * 8.0);
  vec3 skyColor = mix(vec3(1.0, 0.98, 0.94), vec3(0.72, 0.85, 0.98), saturate(ray.y * 2.4));
  vec3 land = mix(vec3(0.72, 0.79, 0.66), vec3(0.95, 0.94, 0.84), smoothstep(0.0, 0.16, crowns * 0.5 - 0.06 - ray.y));
  vec3 view = mix(skyColor, vec3(0.83, 0.88, 0.86), smoothstep(0.008, -0.008, ray.y - hills));
  view = mix(view, land, smoothstep(0.012, -0.012, ray.y - crowns + 0.085));
  return pow(view * view * sky.rgb * vec3(1.1, 1.05, 0.98), vec3(1.0 / 2.2));
}
