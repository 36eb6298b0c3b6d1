using System;
using System.Diagnostics;
using System.Linq;
using Groundwork.Native;

/// <summary>A warm query beside a bare bilinear read of a managed array.</summary>
internal static class Benchmark
{
    private const int Reach = 100, Side = 2 * Reach + 2;

    public static void Run()
    {
        using Ground ground = Ramp.Warm(new Ramp(), Reach);
        var random = new System.Random(1);
        double Next() => (2 * random.NextDouble() - 1) * Reach;
        GwPoint[] points = Enumerable.Range(0, 30000).Select(_ => new GwPoint { X = Next(), Z = Next() }).ToArray();
        var heights = new GwHeight[points.Length];
        float[] grid = Enumerable.Range(0, Side * Side).Select(index => index % Side / 4f).ToArray();

        double peer = Best(points.Length, () =>
        {
            for (int i = 0; i < points.Length; i++)
            {
                double x = points[i].X + Reach, z = points[i].Z + Reach, u = x - (int)x, v = z - (int)z;
                int at = (int)z * Side + (int)x;
                heights[i].Y = (grid[at] * (1 - u) + grid[at + 1] * u) * (1 - v) + (grid[at + Side] * (1 - u) + grid[at + Side + 1] * u) * v;
            }
        });
        double single = Best(points.Length, () =>
        {
            for (int i = 0; i < points.Length; i++)
            {
                heights[i] = ground.GroundY(points[i].X, points[i].Z);
            }
        });
        double many = Best(points.Length, () => ground.GroundYMany(points, heights));
        Console.WriteLine($"bilinear read {peer:F1} ns; GroundY {single:F1} ns, {single / peer:F1} times that; GroundYMany {many:F1} ns, {many / peer:F1} times");
    }

    private static double Best(int count, Action work) => Enumerable.Range(0, 400).Min(_ =>
    {
        var watch = Stopwatch.StartNew();
        work();
        return watch.Elapsed.TotalMilliseconds * 1e6 / count;
    });
}
