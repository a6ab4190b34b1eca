// The baseline for level analysis: Recast rasterises, filters, compacts and erodes the same triangles.
// Usage: recast_driver FILE CELL, where FILE holds nine 32-bit floats a triangle, Y up. Prints the seconds taken.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include <Recast.h>

int main(int count, char** arguments) {
    FILE* file = count == 3 ? std::fopen(arguments[1], "rb") : nullptr;
    if (!file) return 2;
    std::vector<float> points;
    for (float value; std::fread(&value, sizeof value, 1, file) == 1;) points.push_back(value);
    const int corners = points.size() / 3, triangles = corners / 3;
    std::vector<int> order(corners);
    std::iota(order.begin(), order.end(), 0);

    // The default character, with heights in layers of 5 cm.
    const float cell = std::atof(arguments[2]), layer = 0.05f;
    const int height = std::lround(1.8f / layer), climb = std::lround(0.45f / layer), radius = std::ceil(0.3f / cell);

    const auto start = std::chrono::steady_clock::now();
    rcContext context(false);
    float low[3], high[3];
    int width, depth;
    rcCalcBounds(points.data(), corners, low, high);
    rcCalcGridSize(low, high, cell, &width, &depth);
    rcHeightfield* field = rcAllocHeightfield();
    rcCompactHeightfield* compact = rcAllocCompactHeightfield();
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&context, 46, points.data(), corners, order.data(), triangles, areas.data());
    if (!rcCreateHeightfield(&context, *field, width, depth, low, high, cell, layer)) return 1;
    if (!rcRasterizeTriangles(&context, points.data(), corners, order.data(), areas.data(), triangles, *field, climb))
        return 1;
    rcFilterLowHangingWalkableObstacles(&context, climb, *field);
    rcFilterLedgeSpans(&context, height, climb, *field);
    rcFilterWalkableLowHeightSpans(&context, height, *field);
    if (!rcBuildCompactHeightfield(&context, height, climb, *field, *compact)) return 1;
    if (!rcErodeWalkableArea(&context, radius, *compact) || compact->spanCount == 0) return 1;
    std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
