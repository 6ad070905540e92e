// Max-blended channels: furniture top, inverted furniture underside, wall top, and floor shadow.
uniform vec4 channels;
out vec4 vertexColor;

void main() {
  vec3 at = getCutPosition();
  float height = at.y / MAX_HEIGHT_M;
  vertexColor = vec4(height, 1.0 - height, height, 1.0 - 0.8 * at.y) * channels;
  gl_Position = vec4(toMapUv(at.xz) * 2.0 - 1.0, poseState.z > 0.5 ? 0.0 : 2.0, 1.0);
}
