in float depth;

void main() { gl_FragDepth = clamp(depth, 0.0, 1.0); }
