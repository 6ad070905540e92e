// The depth is written per fragment, so that a caster nearer to the sun than the map's near plane is not clipped.
in vec3 position;
in float slot;
out float depth;

void main() {
  vec4 clip = toClip * vec4(position, 1.0);
  depth = clip.z * 0.5 + 0.5;
  gl_Position = vec4(clip.xy, min(slot, 0.0), 1.0);
}
