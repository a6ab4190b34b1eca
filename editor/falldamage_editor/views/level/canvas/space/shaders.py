"""The programs that run on the graphics card, in the oldest GLSL that every system still has.

A program may be compiled with CUT, which leaves out what is beyond the height band, and with FINE, which adds shadows
and the grid.

Colours are written blue first. That is the order of the bytes in Qt's windows, so a picture gets there by a plain copy.
"""

from typing import NamedTuple


class Shader(NamedTuple):
    vertex: str
    fragment: str


FRAGMENT_START = """
#ifdef GL_ES
#extension GL_OES_standard_derivatives : enable
precision highp float;
#endif
"""
_BAND = """
uniform vec2 band;
void keep_in_band(float height) {
#ifdef CUT
    if (height < band.x || height > band.y) discard;
#endif
}
"""

FACES = Shader(
    """
attribute vec3 position;
attribute vec3 normal;
attribute vec4 paint;  // a colour, and how much of it is laid over the colour of the height
attribute float part;
uniform mat4 matrix;
uniform vec3 sun;
uniform vec3 low_color;
uniform vec3 high_color;
uniform vec2 heights;
uniform vec3 accent;
uniform float chosen_part;
varying vec4 shade;  // the lit colour, and the height
#ifdef FINE
uniform mat4 sun_matrix;
uniform float texel;
varying vec3 place;
varying vec3 from_sun;
varying vec4 facing;  // the normal, and the share of the light that comes from the sun
#endif
void main() {
    float rise = clamp((position.z - heights.x) / (heights.y - heights.x), -0.15, 1.1);
    vec3 color = mix(mix(low_color, high_color, rise), paint.rgb, paint.a);
    if (abs(part - chosen_part) < 0.5) color = mix(color, accent, 0.5);
    float sky = 0.6 + 0.07 * normal.z + 0.01 * normal.x - 0.07 * normal.y;
    float direct = 0.45 * max(dot(normal, sun), 0.0);
    shade = vec4(color * (sky + direct), position.z);
#ifdef FINE
    place = position;
    facing = vec4(normal, direct / (sky + direct));
    from_sun = (sun_matrix * vec4(position + normal * texel * 2.5, 1.0)).xyz * 0.5 + 0.5;
#endif
    gl_Position = matrix * vec4(position, 1.0);
}
""",
    _BAND
    + """
varying vec4 shade;
#ifdef FINE
uniform sampler2D shadows;
uniform float shadow_size;
uniform float shadow_strength;
uniform float grid;
uniform vec3 grid_origin;
varying vec3 place;
varying vec3 from_sun;
varying vec4 facing;

float shadowed(vec2 at) {
    vec2 packed_depth = texture2D(shadows, (at + 0.5) / shadow_size).rg;
    return step(packed_depth.r + packed_depth.g / 255.0 + 0.0003, from_sun.z);
}

// The four nearest texels of the shadow map, blended, so that a shadow's edge has no steps.
float shadow() {
    vec2 at = from_sun.xy * shadow_size - 0.5;
    vec2 corner = floor(at);
    vec2 share = at - corner;
    float below = mix(shadowed(corner), shadowed(corner + vec2(1.0, 0.0)), share.x);
    float above = mix(shadowed(corner + vec2(0.0, 1.0)), shadowed(corner + 1.0), share.x);
    vec2 inside = step(abs(from_sun.xy - 0.5), vec2(0.5));
    return mix(below, above, share.y) * inside.x * inside.y;
}

// Lines of the grid, which fade out before they are too close to tell apart. Walls have only level ones.
float grid_line() {
    vec3 cells = (place + grid_origin) / grid;
    vec3 pixel = max(fwidth(cells), 0.00001);
    vec3 line = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / pixel, 1.0);
    line *= 1.0 - smoothstep(0.08, 0.22, pixel);
    return abs(facing.z) > 0.6 ? max(line.x, line.y) : line.z;
}
#endif
void main() {
    keep_in_band(shade.a);
    vec3 color = shade.rgb;
#ifdef FINE
    if (shadow_strength > 0.0) color *= 1.0 - shadow_strength * facing.w * shadow();
    color *= 1.0 - 0.1 * grid_line();
#endif
    gl_FragColor = vec4(color, 1.0).bgra;
}
""",
)

_PLACED = """
attribute vec3 position;
attribute vec4 paint;
uniform mat4 matrix;
varying vec4 color;
varying float height;
void main() {
    color = paint;
    height = position.z;
    gl_Position = matrix * vec4(position, 1.0);
}
"""

UNLIT = Shader(
    _PLACED,
    _BAND
    + """
uniform float strength;
uniform vec4 cover;  // a colour for every face, in place of its own
varying vec4 color;
varying float height;
void main() {
    keep_in_band(height);
    gl_FragColor = (cover.a > 0.0 ? cover : vec4(color.rgb, color.a * strength)).bgra;
}
""",
)
"""Water, kill volumes, tinted floors, and the inside of a solid that is cut."""

DEPTH = Shader(
    _PLACED,
    _BAND
    + """
varying float height;
void main() {
    keep_in_band(height);
    float steps = gl_FragCoord.z * 255.0;
    gl_FragColor = vec4(floor(steps) / 255.0, fract(steps), 0.0, 1.0);
}
""",
)
"""The shadow map: the distance from the sun, spread over two colours since one has too few steps."""

RIBBONS = Shader(
    """
attribute vec3 start;
attribute vec3 end;
attribute vec4 corner;  // 0 or 1 along the line, -1 or 1 across it, the metres before it, and its pixels to the right
attribute vec4 paint;
attribute vec3 style;  // the width in pixels, the pattern, and 1 for a halo
uniform mat4 matrix;
uniform vec3 eye;
uniform vec3 screen;  // half the width and the height in pixels, and the nearest depth
uniform float focal;
varying vec4 color;
varying vec3 look;
varying vec4 spot;  // pixels from the start, across the line, and from the end; and the pattern's repeats so far
varying float height;

// A line lies on a face, so it is drawn a little nearer than it is.
vec4 project(vec3 point) {
    vec3 to_eye = eye - point;
    return matrix * vec4(point + to_eye * min(0.012 + 0.2 / length(to_eye), 0.5), 1.0);
}

void main() {
    vec4 a = project(start);
    vec4 b = project(end);
    if (paint.a == 0.0 || max(a.w, b.w) <= screen.z) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    if (a.w < screen.z) a = mix(a, b, (screen.z - a.w) / (b.w - a.w));
    if (b.w < screen.z) b = mix(b, a, (screen.z - b.w) / (a.w - b.w));
    vec2 run = (b.xy / b.w - a.xy / a.w) * screen.xy;
    float pixels = max(length(run), 0.001);
    vec2 along = run / pixels;
    vec2 right = vec2(-along.y, along.x);
    vec2 down = right * (along.x < 0.0 ? -1.0 : 1.0);
    // Each pixel of a ribbon costs time, so it is no larger than its ink. Teeth are on its lower side only.
    float reach = style.x / 2.0 + 0.5;
    float aside = max(reach + 3.3 * style.z, style.y == 1.0 && corner.y > 0.0 ? 5.5 : 0.0);
    vec2 offset = vec2((corner.x * 2.0 - 1.0) * reach, corner.y * aside);
    vec4 here = corner.x > 0.5 ? b : a;
    vec2 shift = along * offset.x + down * offset.y + right * corner.w;
    gl_Position = vec4(here.xy / here.w + shift / screen.xy, here.z / here.w, 1.0);
    color = paint;
    look = style;
    // Teeth and dots are spaced by their place in the picture, so that they stay even along a row of short ledges.
    float before = style.y > 2.5 ? corner.z * focal / a.w : dot(a.xy / a.w * screen.xy, along);
    float at = corner.x * pixels + offset.x;
    float period = style.y > 2.5 ? 12.0 : 7.0;
    spot = vec4(at, offset.y, at - pixels, (at + before) / period + (style.y == 2.0 ? 0.5 : 0.0));
    height = mix(start.z, end.z, corner.x);
}
""",
    _BAND
    + """
uniform float strength;
uniform float ratio;
uniform vec3 halo_color;
varying vec4 color;
varying vec3 look;
varying vec4 spot;
varying float height;

float within(float distance, float radius) {
    return clamp((radius - distance) * ratio + 0.5, 0.0, 1.0);
}

void main() {
    keep_in_band(height);
    float beyond = max(max(-spot.x, spot.z), 0.0);
    float from_mark = abs(fract(spot.w) - 0.5) * (look.y > 2.5 ? 12.0 : 7.0);  // the nearest tooth, dot or dash
    float along = abs(look.y - 2.0) < 0.5 ? max(from_mark, beyond) : beyond;  // a dot is a line of no length
    float away = length(vec2(along, spot.y));
    float ink = within(away, look.x / 2.0);
    if (abs(look.y - 1.0) < 0.5) {  // teeth
        ink = max(ink, within(from_mark, 0.8) * within(abs(spot.y - 2.5), 2.5) * step(beyond, 0.0));
    } else if (look.y > 2.5) {  // dashes
        ink *= within(from_mark, 4.0);
    }
    float halo = look.z * within(abs(abs(spot.y) - look.x / 2.0 - 2.5), 0.8) * step(beyond, 0.0);
    gl_FragColor = vec4(halo > ink ? halo_color : color.rgb, max(ink, halo) * color.a * strength).bgra;
}
""",
)
"""Lines of a steady width in pixels: ledges, ways and arcs. Each is two triangles that face the camera."""
