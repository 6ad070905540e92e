in vec3 position;
in uvec4 tint;
out vec4 vertexColor;

void main() {
  vertexColor = vec4(tint) / 255.0;
  gl_Position = toClip * vec4(position, 1.0);
}
