// Background: the ground plane in the orbit view, or the outdoors in first person.
uniform sampler2D ground;
in vec2 uv;
out vec4 color;

vec3 getGroundColor(vec3 ray) {
  vec3 shade = ray.y < 0.0 ? textureLod(ground, toMapUv(eye.xz + ray.xz * (options.x - eye.y) / ray.y), 0.0).rgb : vec3(0.0);
  return getPageColor() * (1.0 - dot(shade, vec3(0.3, 0.15, 0.13 * toSun.w)) * vec3(0.92, 1.0, 1.04));
}

void main() {
  vec4 far = fromClip * vec4(uv * 2.0 - 1.0, 0.0, 1.0);
  vec3 ray = normalize(far.xyz / far.w - eye.xyz), result = getGroundColor(ray);
  for (float iteration = ceil(eye.w); iteration > 0.5; iteration -= 1.0) result = mix(result, getOutdoorColor(ray), eye.w);
  color = vec4(result, eye.w * 0.2 * (1.0 - sun.w));
}
