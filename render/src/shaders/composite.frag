// Composites the frame with bloom. The source alpha is the bloom intensity.
uniform sampler2D source;
in vec2 uv;
out vec4 color;

void main() {
  vec2 sampleOffset = vec2(1.0, 0.0), radius = vec2(screen.y * screen.z, 1.0) * 0.009;
  float level = log2(screen.y * 0.009), bloom = 0.0;
  for (int i = 0; i < 3; i++) {
    sampleOffset = mat2(-0.5, 0.866, -0.866, -0.5) * sampleOffset;
    bloom += textureLod(source, uv + sampleOffset * radius * 0.7, level).a * 0.16;
    bloom += textureLod(source, uv - sampleOffset * radius * 2.4, level + 1.8).a * 0.3;
  }
  vec3 image = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
  color = vec4(1.0 - (1.0 - image) * (1.0 - saturate(bloom) * mix(vec3(1.0, 0.93, 0.8), vec3(1.0, 0.72, 0.38), sun.w)), 1.0);
}
