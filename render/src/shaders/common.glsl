// Model space is meters with y up. Colors are linear until tone mapping.
precision highp sampler2D;
precision highp sampler2DShadow;

const float PI = 3.14159265;
// Range of the height map.
const float MAX_HEIGHT_M = 2.55;

uniform mat4 toClip, fromClip;
// w is 1 in first person.
uniform vec4 eye;
// The viewport's size and its inverse.
uniform vec4 screen;
// The top-down maps' minimum x, minimum z, 1 / size and size.
uniform vec4 area;
// w is the sun's strength.
uniform vec4 toSun;
// w is the lamp level, from 0 to 1.
uniform vec4 sun;

vec4 fetchEntry(sampler2D table, int index) { return texelFetch(table, ivec2(index & 255, index >> 8), 0); }
vec2 toMapUv(vec2 xz) { return (xz - area.xy) * area.z; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
float getLuminance(vec3 color) { return dot(color, vec3(0.3, 0.55, 0.15)); }

// Key for matching surfaces between passes: a projection of the normal, and the wrapped distance to the eye.
vec2 encodeSurfaceKey(vec3 at, vec3 normal) {
  return vec2(0.5 + dot(normal, vec3(0.2, 0.43, 0.11)), fract(distance(at, eye.xyz) * 0.4));
}

vec3 hash(vec2 cell) {
  vec3 p = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
  p += dot(p, p.yxz + 33.33);
  return fract((p.xxy + p.yzz) * p.zyx);
}
