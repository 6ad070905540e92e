void main() { gl_Position = toClip * vec4(getUncutPosition(), 1.0); }
