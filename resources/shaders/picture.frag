#version 330 core

uniform sampler2D picture;
uniform bool is_gray;
uniform bool has_alpha;

// In device pixels, from the canvas's top left.
uniform vec2 origin;
uniform vec2 extent;
uniform vec2 board_origin;
uniform float canvas_height;

uniform vec4 dark_square;
uniform vec4 light_square;
uniform int square_side;

out vec4 colour;

// Magnified pixels stay square, so that they can be inspected; minified ones are averaged.
vec4 sample_at(vec2 point) {
  ivec2 size = textureSize(picture, 0);
  vec2 texels_per_pixel = vec2(size) / extent;
  float level = log2(max(texels_per_pixel.x, texels_per_pixel.y));
  if (level > 0.001) return textureLod(picture, point / extent, level);
  return texelFetch(picture, min(ivec2(point * texels_per_pixel), size - 1), 0);
}

void main() {
  vec2 point = vec2(gl_FragCoord.x, canvas_height - gl_FragCoord.y) - origin;
  if (any(lessThan(point, vec2(0.0))) || any(greaterThanEqual(point, extent))) discard;

  vec4 texel = clamp(sample_at(point), 0.0, 1.0);
  ivec2 square = ivec2(point + (origin - board_origin)) / square_side;
  vec3 under = ((square.x + square.y) & 1) == 0 ? dark_square.rgb : light_square.rgb;
  colour = vec4(mix(under, is_gray ? texel.rrr : texel.rgb, has_alpha ? texel.a : 1.0), 1.0);
}
