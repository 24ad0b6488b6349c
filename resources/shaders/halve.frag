#version 330 core

// One level of a mipmap from the level before, with colour weighted by alpha.

uniform sampler2D finer;
uniform vec2 scale;  // Of the finer level's size to this one's. An odd side makes it more than 2.

out vec4 colour;

void main() {
  vec2 corner = floor(gl_FragCoord.xy);
  ivec2 first = ivec2(corner * scale + 0.5);
  ivec2 end = ivec2((corner + 1.0) * scale + 0.5);
  vec4 sum = vec4(0.0);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      vec4 texel = texelFetch(finer, ivec2(x, y), 0);
      sum += vec4(texel.rgb * texel.a, texel.a);
    }
  }
  ivec2 count = end - first;
  colour = vec4(sum.a > 0.0 ? sum.rgb / sum.a : vec3(0.0), sum.a / float(count.x * count.y));
}
