// Transforms a vertex by its slot's pose.
uniform sampler2D poses;
in vec3 position;
in float slot;

// x, z, cos and sin; then y, the height of the cut, and whether it blocks light.
vec4 poseTransform, poseState;

vec3 rotateByPose(vec3 v) { return vec3(v.x * poseTransform.z - v.z * poseTransform.w, v.y, v.x * poseTransform.w + v.z * poseTransform.z); }

// Sun shadows use the whole building, whatever the cutaway hides.
vec3 getUncutPosition() {
  poseTransform = fetchEntry(poses, int(slot) * 3);
  poseState = fetchEntry(poses, int(slot) * 3 + 1);
  return rotateByPose(position) + vec3(poseTransform.x, poseState.x, poseTransform.y);
}

vec3 getCutPosition() {
  vec3 at = getUncutPosition();
  return vec3(at.x, poseState.x + min(position.y, poseState.y), at.z);
}

vec4 clipIfHidden(vec4 clip) { return poseState.y < -100.0 ? vec4(2.0, 2.0, 2.0, 1.0) : clip; }
