using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Between Unity's left-handed space and the core's: Z is mirrored, and with it yaw.</summary>
    internal static class Axes
    {
        public static GwVec3 ToCore(Vector3 point) => new() { X = point.x, Y = point.y, Z = -point.z };

        public static GwPoint ToCore(float x, float z) => new() { X = x, Z = -z };

        /// <summary>A Rect's y is the world's z. Its size may be negative.</summary>
        public static GwArea ToCore(Rect area) => new()
        {
            MinX = Mathf.Min(area.xMin, area.xMax),
            MaxX = Mathf.Max(area.xMin, area.xMax),
            MinZ = -Mathf.Max(area.yMin, area.yMax),
            MaxZ = -Mathf.Min(area.yMin, area.yMax),
        };

        public static double YawToCore(float degrees) => -degrees * Mathf.Deg2Rad;

        public static Vector3 ToUnity(GwVec3 point) => ToUnity(point.X, point.Y, point.Z);

        public static Vector3 ToUnity(double x, double y, double z) => new((float)x, (float)y, (float)-z);

        public static Rect ToUnity(GwArea area) =>
            Rect.MinMaxRect((float)area.MinX, (float)-area.MaxZ, (float)area.MaxX, (float)-area.MinZ);

        public static float YawToUnity(double radians) => (float)-radians * Mathf.Rad2Deg;
    }
}
