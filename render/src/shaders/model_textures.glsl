#define MODEL_TEXTURES
uniform mediump sampler2DArray modelTextures;

// Replaces `albedo` if `layer` is not negative. Gradients are explicit, so that other surfaces skip the look-up.
void applyModelTexture(inout vec3 albedo, vec2 uv, float layer) {
  vec2 alongX = dFdx(uv), alongY = dFdy(uv);
  for (float iteration = min(layer + 1.0, 1.0); iteration > 0.5; iteration -= 1.0) {
    vec4 texel = textureGrad(modelTextures, vec3(uv, layer), alongX, alongY);
    if (texel.a < 0.5) discard;
    albedo = min(texel.rgb * (texel.rgb * (texel.rgb * 0.3053 + 0.6822) + 0.0125), 0.95);
  }
}
