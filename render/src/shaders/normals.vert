in ivec4 normal;
out vec4 vertexColor;

void main() {
  vec3 at = getCutPosition();
  vertexColor = vec4(rotateByPose(vec3(normal.xyz)) / 254.0 + 0.5, 1.0 - float(normal.w));
  gl_Position = clipIfHidden(toClip * vec4(at, 1.0));
}
