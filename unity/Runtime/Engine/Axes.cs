using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Between Unity's left-handed space and the core's: Z is mirrored, and with it yaw.</summary>
    internal static class Axes
    {
        public static GwVec3 ToCore(Vector3 point) => new() { X = point.x, Y = point.y, Z = -point.z };

        public static GwPoint ToCore(double x, double z) => new() { X = x, Z = -z };

        public static GwPoint ToCorePoint(Vector3 point) => ToCore(point.x, point.z);

        /// <summary>A Rect's y is the world's z. Its size may be negative.</summary>
        public static GwArea ToCore(Rect area) => new()
        {
            MinX = Mathf.Min(area.xMin, area.xMax),
            MaxX = Mathf.Max(area.xMin, area.xMax),
            MinZ = -Mathf.Max(area.yMin, area.yMax),
            MaxZ = -Mathf.Min(area.yMin, area.yMax),
        };

        public static (GwVec3 Min, GwVec3 Max) ToCore(Bounds box)
        {
            var toGreatest = new Vector3(box.extents.x, box.extents.y, -box.extents.z);
            return (ToCore(box.center - toGreatest), ToCore(box.center + toGreatest));
        }

        /// <summary>Its own space stays Unity's, and the mirror goes into its axes.</summary>
        public static GwShape Shape(GwShapeKind kind, Vector3 origin, Quaternion turn, Vector3 scale) => new()
        {
            Kind = kind,
            Origin = ToCore(origin),
            AxisX = ToCore(turn * new Vector3(scale.x, 0, 0)),
            AxisY = ToCore(turn * new Vector3(0, scale.y, 0)),
            AxisZ = ToCore(turn * new Vector3(0, 0, scale.z)),
        };

        public static GwShape Unreadable(Bounds box)
        {
            GwShape shape = Shape(GwShapeKind.Unreadable, box.center, Quaternion.identity, box.extents);
            shape.HalfSize = new GwVec3 { X = 1, Y = 1, Z = 1 };
            return shape;
        }

        public static GwQuat ToCore(Quaternion turn) => new() { X = -turn.x, Y = -turn.y, Z = turn.z, W = turn.w };

        public static Func<double, double, double> HeightsToCore(Func<double, double, double> heightSource) =>
            heightSource == null ? null : (x, z) => heightSource(x, -z);

        /// <summary>In either direction. A tile from 0 to 1 lies from -1 to 0 in the mirror.</summary>
        public static int MirrorRow(int row) => -1 - row;

        public static Vector2Int TileToUnity(GwTile tile) => new(tile.Column, MirrorRow(tile.Row));

        public static double YawToCore(float degrees) => -degrees * Mathf.Deg2Rad;

        public static Vector3 ToUnity(GwVec3 point) => ToUnity(point.X, point.Y, point.Z);

        public static Vector3 ToUnity(double x, double y, double z) => new((float)x, (float)y, (float)-z);

        public static Rect ToUnity(GwArea area) =>
            Rect.MinMaxRect((float)area.MinX, (float)-area.MaxZ, (float)area.MaxX, (float)-area.MinZ);

        public static float YawToUnity(double radians) => (float)-radians * Mathf.Rad2Deg;

        public static Quaternion ToUnity(GwQuat turn) => new((float)-turn.X, (float)-turn.Y, (float)turn.Z, (float)turn.W);

        /// <summary>For what is not mirrored: a scale, or a point already in Unity's axes.</summary>
        public static Vector3 Narrow(GwVec3 vector) => new((float)vector.X, (float)vector.Y, (float)vector.Z);

        /// <summary>For a scale, which is not mirrored.</summary>
        public static GwVec3 Widen(Vector3 vector) => new() { X = vector.x, Y = vector.y, Z = vector.z };

        /// <summary>A traveller's three rows. The mirror on both sides makes the core's forward, -Z, Unity's.</summary>
        public static Matrix4x4 PoseToUnity(Span<float> rows) => new(
            new Vector4(rows[0], rows[4], -rows[8], 0),
            new Vector4(rows[1], rows[5], -rows[9], 0),
            new Vector4(-rows[2], -rows[6], rows[10], 0),
            new Vector4(rows[3], rows[7], -rows[11], 1));

        public static Vector3[] VectorsToUnity(float[] flat)
        {
            var vectors = new Vector3[flat.Length / 3];
            for (int i = 0; i < vectors.Length; i++)
            {
                vectors[i] = ToUnity(flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]);
            }
            return vectors;
        }

        /// <summary>Unity's v starts at the bottom of a picture.</summary>
        public static Vector2[] UvsToUnity(float[] flat)
        {
            var uvs = new Vector2[flat.Length / 2];
            for (int i = 0; i < uvs.Length; i++)
            {
                uvs[i] = new Vector2(flat[2 * i], 1 - flat[2 * i + 1]);
            }
            return uvs;
        }

        /// <summary>Unity's fronts are clockwise.</summary>
        public static int[] TrianglesToUnity(int[] indices)
        {
            var turned = (int[])indices.Clone();
            for (int i = 0; i < turned.Length; i += 3)
            {
                (turned[i + 1], turned[i + 2]) = (turned[i + 2], turned[i + 1]);
            }
            return turned;
        }
    }
}
