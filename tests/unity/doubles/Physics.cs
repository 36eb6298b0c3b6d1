using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Collections;

namespace Unity.Collections
{
    public enum Allocator { TempJob }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        private readonly T[] items;

        public NativeArray(int length, Allocator allocator)
        {
            items = new T[length];
            UnityEngine.Physics.OpenArrays++;
        }

        public int Length => items.Length;
        public T this[int index] { get => items[index]; set => items[index] = value; }
        public void Dispose() => UnityEngine.Physics.OpenArrays--;
    }
}

namespace UnityEngine
{
    public enum QueryTriggerInteraction { UseGlobal, Ignore }

    public class Rigidbody : Component { }
    public class ArticulationBody : Component { }
    public class CharacterController : BoxCollider { }
    public class WheelCollider : Collider { }
    public class TerrainCollider : Collider { public TerrainData terrainData { get; set; } }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
        public int direction { get; set; } = 1;
    }

    /// <summary>A mesh or a box is met by its triangles. A test may instead give a level rectangle, or any surface over it.</summary>
    public class Collider : Component
    {
        public Vector3 Size;
        /// <summary>The height at a world x and z, or NaN.</summary>
        public Func<float, float, float> Surface;
        private (Vector3, Quaternion, Vector3, object) placedAs;
        private Vector3[] corners;
        private Bounds around;

        public bool isTrigger { get; set; }
        public Rigidbody attachedRigidbody => TryGetComponent(out Rigidbody body) ? body : null;
        public ArticulationBody attachedArticulationBody => TryGetComponent(out ArticulationBody body) ? body : null;
        public Bounds bounds => Corners() != null ? around : new(transform.position, Size);

        /// <summary>Something that changes with its triangles, or null if it has none.</summary>
        protected virtual object Version => null;

        /// <summary>Three for each triangle, in the world, and clockwise from its front.</summary>
        internal Vector3[] Corners()
        {
            var now = (transform.position, transform.rotation, transform.lossyScale, Surface == null ? Version : null);
            if (!now.Equals(placedAs))
            {
                placedAs = now;
                corners = now.Item4 == null ? null : OwnCorners().Select(transform.TransformPoint).ToArray();
                if (corners != null)
                {
                    if (now.lossyScale.x * now.lossyScale.y * now.lossyScale.z < 0)
                    {
                        Array.Reverse(corners);
                    }
                    around = new Bounds(corners[0], default);
                    Array.ForEach(corners, corner => around.Encapsulate(corner));
                }
            }
            return corners;
        }

        protected virtual IEnumerable<Vector3> OwnCorners() => null;
    }

    public class BoxCollider : Collider
    {
        private Vector3? ownSize;
        public Vector3 center { get; set; }
        public Vector3 size { get => ownSize ?? Size; set => ownSize = value; }
        protected override object Version => Size == default ? (center, size) : null;

        protected override IEnumerable<Vector3> OwnCorners() => "267273015054137175046062457476023031".Select(
            corner => center + Vector3.Scale(size, new Vector3(corner & 1, corner >> 1 & 1, corner >> 2 & 1) - Vector3.one / 2));
    }

    public class MeshCollider : Collider
    {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
        protected override object Version => sharedMesh != null ? sharedMesh.vertices : null;
        protected override IEnumerable<Vector3> OwnCorners() => sharedMesh.triangles.Select(index => sharedMesh.vertices[index]);
    }

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public Vector3 point { get; internal set; }
        public Vector3 normal { get; internal set; }
    }

    public struct QueryParameters
    {
        internal int Mask;
        internal QueryTriggerInteraction Triggers;
        public QueryParameters(int layerMask, bool hitMultipleFaces, QueryTriggerInteraction hitTriggers, bool hitBackfaces) =>
            (Mask, Triggers) = (layerMask, hitTriggers);
    }

    public struct JobHandle
    {
        internal Action Work;
        public void Complete() => Work();
    }

    public struct RaycastCommand
    {
        private readonly Func<IEnumerable<RaycastHit>> cast;

        public RaycastCommand(Vector3 from, Vector3 direction, QueryParameters queryParameters, float distance) =>
            cast = () => Physics.Crossed(from, direction, distance, queryParameters.Mask, queryParameters.Triggers);

        /// <summary>Nothing is written until the job is completed.</summary>
        public static JobHandle ScheduleBatch(NativeArray<RaycastCommand> commands, NativeArray<RaycastHit> results, int minCommandsPerJob, int maxHits) => new()
        {
            Work = () =>
            {
                Physics.BatchedRays += commands.Length;
                for (int i = 0; i < commands.Length; i++)
                {
                    results[i * maxHits] = commands[i].cast().LastOrDefault();
                }
            },
        };
    }

    /// <summary>It sees colliders as of the last step, and lists hits farthest first.</summary>
    public static class Physics
    {
        public const int DefaultRaycastLayers = ~4;
        public static bool queriesHitBackfaces => false;
        public static int OpenArrays, BatchedRays;
        private static List<(Collider collider, Bounds box, Vector3[] corners)> synced = new();

        public static bool IsSynced => synced.All(each => each.collider == null || each.box.center == each.collider.bounds.center);

        public static void SyncTransforms() => synced = Engine.Active<Collider>().Select(each => (each, each.bounds, each.Corners())).ToList();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance, int layerMask, QueryTriggerInteraction triggers) =>
            Fill(results, Crossed(origin, direction, maxDistance, layerMask, triggers));

        public static int OverlapBoxNonAlloc(Vector3 center, Vector3 halfExtents, Collider[] results, Quaternion orientation, int mask, QueryTriggerInteraction triggers) =>
            Fill(results, from each in Visible(mask, triggers)
                          let gap = each.box.center - center
                          let reach = halfExtents + each.box.extents
                          where orientation == Quaternion.identity && Math.Abs(gap.x) <= reach.x && Math.Abs(gap.y) <= reach.y && Math.Abs(gap.z) <= reach.z
                          select each.collider);

        internal static IEnumerable<RaycastHit> Crossed(Vector3 origin, Vector3 direction, float distance, int mask, QueryTriggerInteraction triggers) =>
            from each in Visible(mask, triggers)
            where direction == Vector3.down
            where Math.Abs(origin.x - each.box.center.x) <= each.box.extents.x && Math.Abs(origin.z - each.box.center.z) <= each.box.extents.z
            let floors = each.corners != null ? Floors(each.corners, origin)
                : new[] { (y: each.collider.Surface?.Invoke(origin.x, origin.z) ?? each.box.center.y, normal: new Vector3(0, 1, 0)) }
            from floor in floors.Where(floor => floor.y <= origin.y && floor.y >= origin.y - distance).OrderBy(floor => -floor.y).Take(1)
            orderby floor.y
            select new RaycastHit { collider = each.collider, point = new Vector3(origin.x, floor.y, origin.z), normal = floor.normal };

        /// <summary>Where a vertical line meets the triangles whose fronts face up.</summary>
        private static IEnumerable<(float y, Vector3 normal)> Floors(Vector3[] corners, Vector3 at)
        {
            bool IsInside(Vector3 from, Vector3 to) => Vector3.Cross(to - from, at - from).y >= 0;
            for (int i = 0; i < corners.Length; i += 3)
            {
                (Vector3 a, Vector3 b, Vector3 c) = (corners[i], corners[i + 1], corners[i + 2]);
                if (IsInside(a, b) && IsInside(b, c) && IsInside(c, a) && Vector3.Cross(b - a, c - a) is { y: > 0 } normal)
                {
                    yield return (a.y - (normal.x * (at.x - a.x) + normal.z * (at.z - a.z)) / normal.y, normal.normalized);
                }
            }
        }

        private static IEnumerable<(Collider collider, Bounds box, Vector3[] corners)> Visible(int mask, QueryTriggerInteraction triggers) =>
            Environment.CurrentManagedThreadId != Engine.MainThread ? throw new InvalidOperationException("Physics is for the main thread.")
            : synced.Where(each => each.collider != null && each.collider.gameObject.activeInHierarchy && (mask >> each.collider.gameObject.layer & 1) == 1
                && !(each.collider.isTrigger && triggers == QueryTriggerInteraction.Ignore));

        private static int Fill<T>(T[] results, IEnumerable<T> found)
        {
            T[] kept = found.Take(results.Length).ToArray();
            kept.CopyTo(results, 0);
            return kept.Length;
        }
    }
}
