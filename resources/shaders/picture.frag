#version 330 core

// render/look.cpp does the same without OpenGL, and the canvas's tests hold both to one answer.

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

uniform sampler2D table;
uniform bool has_table;
uniform bool marks;
uniform vec3 mark_colours[3];  // Blown, black, not finite.
uniform float brightness;

const int stops = 5;
uniform bool is_heat;
uniform int heat_channel;
uniform float heat_top;
uniform vec3 ramps[2 * stops];  // For errors above 0, and then below.

out vec4 colour;

// Magnified pixels stay square, so that they can be inspected; minified ones are averaged.
vec4 sample_at(vec2 point) {
  ivec2 size = textureSize(picture, 0);
  vec2 texels_per_pixel = vec2(size) / extent;
  float level = log2(max(texels_per_pixel.x, texels_per_pixel.y));
  if (level > 0.001 && !is_heat) return textureLod(picture, point / extent, level);
  return texelFetch(picture, min(ivec2(point * texels_per_pixel), size - 1), 0);
}

float larger(float a, float b) { return abs(b) > abs(a) ? b : a; }

vec3 heat_of(vec4 errors) {
  float error = heat_channel >= 0 ? errors[heat_channel]
                                  : larger(larger(errors.r, errors.g), larger(errors.b, errors.a));
  if (error == 0.0) return vec3(0.0);
  if (isinf(error)) return mark_colours[2];
  float place = min(abs(error) / heat_top, 1.0) * float(stops - 1);
  int stop = min(int(place), stops - 2);
  int first = stop + (error > 0.0 ? 0 : stops);
  return mix(ramps[first], ramps[first + 1], place - float(stop));
}

vec3 through_table(vec3 stored) {
  int side = textureSize(table, 0).y;
  vec3 place = stored * float(side - 1);
  ivec3 low = min(ivec3(place), side - 2);
  vec3 share = place - vec3(low);
  vec3 sum = vec3(0.0);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 beyond = (ivec3(corner) >> ivec3(0, 1, 2)) & 1;
    vec3 weights = mix(1.0 - share, share, vec3(beyond));
    ivec3 at = low + beyond;
    sum += weights.r * weights.g * weights.b *
           texelFetch(table, ivec2(at.r + side * at.g, at.b), 0).rgb;
  }
  return sum;
}

vec4 colour_of(vec4 texel) {
  if (is_heat) return vec4(heat_of(texel), 1.0);
  texel = vec4(is_gray ? texel.rrr : texel.rgb, has_alpha ? texel.a : 1.0);
  if (marks && texel.a != 0.0) {
    float highest = max(max(texel.r, texel.g), texel.b);
    if (any(isnan(texel)) || any(isinf(texel))) return vec4(mark_colours[2], 1.0);
    if (highest >= 1.0) return vec4(mark_colours[0], 1.0);
    if (highest <= 0.0) return vec4(mark_colours[1], 1.0);
  }
  texel = clamp(mix(texel, vec4(0.0), isnan(texel)), 0.0, 1.0);
  return has_table ? vec4(through_table(texel.rgb), texel.a) : texel;
}

void main() {
  vec2 point = vec2(gl_FragCoord.x, canvas_height - gl_FragCoord.y) - origin;
  if (any(lessThan(point, vec2(0.0))) || any(greaterThanEqual(point, extent))) discard;

  vec4 shown = colour_of(sample_at(point));
  ivec2 square = ivec2(point + (origin - board_origin)) / square_side;
  vec3 under = ((square.x + square.y) & 1) == 0 ? dark_square.rgb : light_square.rgb;
  colour = vec4(mix(under, shown.rgb * brightness, shown.a), 1.0);
}
