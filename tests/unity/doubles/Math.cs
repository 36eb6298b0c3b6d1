// Stand-ins for the parts of Unity that the package uses, written to its documented behaviour.
using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float Deg2Rad = MathF.PI / 180;
        public const float Rad2Deg = 180 / MathF.PI;
        public static float Min(float a, float b) => Math.Min(a, b);
        public static float Max(float a, float b) => Math.Max(a, b);
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector2Int
    {
        public Vector2Int(int x, int y) => (this.x, this.y) = (x, y);
        public int x { get; }
        public int y { get; }
        public static bool operator ==(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == b.y;
        public static bool operator !=(Vector2Int a, Vector2Int b) => !(a == b);
        public override bool Equals(object other) => other is Vector2Int cell && this == cell;
        public override int GetHashCode() => (x, y).GetHashCode();
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 zero => default;
        public static Vector3 one => new(1, 1, 1);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Cross(Vector3 a, Vector3 b) => new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 operator *(Vector3 a, float b) => new(a.x * b, a.y * b, a.z * b);
        public float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;
        public Vector3 normalized => this / magnitude;
        public static Vector3 down => new(0, -1, 0);
        public float magnitude => MathF.Sqrt(x * x + y * y + z * z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator /(Vector3 a, float b) => new(a.x / b, a.y / b, a.z / b);
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public override bool Equals(object other) => other is Vector3 vector && this == vector;
        public override int GetHashCode() => 0;
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        public static implicit operator Vector3(Vector4 wide) => new(wide.x, wide.y, wide.z);
    }

    public readonly struct Matrix4x4
    {
        private readonly Vector4 right, up, forward, position;
        public Matrix4x4(Vector4 column0, Vector4 column1, Vector4 column2, Vector4 column3) => (right, up, forward, position) = (column0, column1, column2, column3);
        public Vector4 GetColumn(int index) => index switch { 0 => right, 1 => up, 2 => forward, _ => position };
        public Vector3 GetPosition() => position;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        public static Quaternion identity => new(0, 0, 0, 1);

        /// <summary>Only a yaw. At 90 it turns +z to +x.</summary>
        public static Quaternion Euler(float x, float y, float z) => new(0, MathF.Sin(y * Mathf.Deg2Rad / 2), 0, MathF.Cos(y * Mathf.Deg2Rad / 2));

        public static Vector3 operator *(Quaternion turn, Vector3 point)
        {
            var axis = new Vector3(turn.x, turn.y, turn.z);
            return point + Vector3.Cross(axis, Vector3.Cross(axis, point) + point * turn.w) * 2;
        }

        public static Quaternion operator *(Quaternion a, Quaternion b) => new(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
        public static bool operator ==(Quaternion a, Quaternion b) => a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w > 0.999999f;
        public static bool operator !=(Quaternion a, Quaternion b) => !(a == b);
        public override bool Equals(object other) => other is Quaternion turn && this == turn;
        public override int GetHashCode() => 0;
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;

        public Pose(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public struct Rect
    {
        public Rect(float x, float y, float width, float height) => (xMin, yMin, this.width, this.height) = (x, y, width, height);
        public float xMin { get; }
        public float yMin { get; }
        public float width { get; }
        public float height { get; }
        public float xMax => xMin + width;
        public float yMax => yMin + height;
        public Vector2 center => new(xMin + width / 2, yMin + height / 2);
        public static Rect MinMaxRect(float xMin, float yMin, float xMax, float yMax) => new(xMin, yMin, xMax - xMin, yMax - yMin);
    }

    public struct RectInt
    {
        public RectInt(int x, int y, int width, int height) => (xMin, yMin, xMax, yMax) = (x, y, x + width, y + height);
        public int xMin { get; }
        public int yMin { get; }
        public int xMax { get; }
        public int yMax { get; }
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, extents) = (center, size / 2);
        public Vector3 center { get; private set; }
        public Vector3 extents { get; private set; }

        public void Encapsulate(Vector3 point)
        {
            Vector3 low = Pick(center - extents, point, Math.Min), high = Pick(center + extents, point, Math.Max);
            (center, extents) = ((low + high) / 2, (high - low) / 2);
        }

        private static Vector3 Pick(Vector3 a, Vector3 b, Func<float, float, float> pick) => new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z));
    }

    public struct Color
    {
        public float r, g, b;
        public Color(float r, float g, float b) => (this.r, this.g, this.b) = (r, g, b);
        public static Color white => new(1, 1, 1);
        public Color gamma => new(Encode(r), Encode(g), Encode(b));
        private static float Encode(float linear) => linear <= 0.0031308f ? 12.92f * linear : 1.055f * MathF.Pow(linear, 1 / 2.4f) - 0.055f;
    }

    public struct LayerMask
    {
        public int value { get; set; }
        public static implicit operator LayerMask(int value) => new() { value = value };
    }
}
