// Red is the zone's number, and green is whether the building covers the ground.
in vec3 corner;
out vec4 vertexColor;

void main() {
  vertexColor = vec4(corner.z / 255.0, 1.0, 0.0, 0.0);
  gl_Position = vec4(toMapUv(corner.xy) * 2.0 - 1.0, 0.0, 1.0);
}
