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

    /// <summary>Every collider is a rectangle through its transform, tilted by <see cref="Slope"/>, unless a test gives its surface.</summary>
    public class Collider : Component
    {
        public Vector3 Size;
        public Vector2 Slope;
        /// <summary>The height at a world x and z, or NaN.</summary>
        public Func<float, float, float> Surface;
        public bool isTrigger { get; set; }
        public Rigidbody attachedRigidbody => TryGetComponent(out Rigidbody body) ? body : null;
        public ArticulationBody attachedArticulationBody => TryGetComponent(out ArticulationBody body) ? body : null;
        public Bounds bounds => new(transform.position, Size);
    }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }
        public Vector3? OwnSize;
        public Vector3 size => OwnSize ?? Size;
    }

    public class MeshCollider : Collider
    {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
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
        private static List<(Collider collider, Vector3 at, Vector2 slope)> synced = new();

        public static bool IsSynced => synced.All(each => each.collider == null || each.at == each.collider.transform.position);

        public static void SyncTransforms() => synced = Engine.Active<Collider>().Select(each => (each, each.transform.position, each.Slope)).ToList();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] results, float maxDistance, int layerMask, QueryTriggerInteraction triggers) =>
            Fill(results, Crossed(origin, direction, maxDistance, layerMask, triggers));

        public static int OverlapBoxNonAlloc(Vector3 center, Vector3 halfExtents, Collider[] results, Quaternion orientation, int mask, QueryTriggerInteraction triggers) =>
            Fill(results, from each in Visible(mask, triggers)
                          let gap = each.at - center
                          let reach = halfExtents + each.collider.Size / 2
                          where Math.Abs(gap.x) <= reach.x && Math.Abs(gap.z) <= reach.z
                          select each.collider);

        internal static IEnumerable<RaycastHit> Crossed(Vector3 origin, Vector3 direction, float distance, int mask, QueryTriggerInteraction triggers) =>
            from each in Visible(mask, triggers)
            let offset = origin - each.at
            let y = each.collider.Surface?.Invoke(origin.x, origin.z) ?? each.at.y + each.slope.x * offset.x + each.slope.y * offset.z
            let normal = new Vector3(-each.slope.x, 1, -each.slope.y)
            where direction == Vector3.down && y <= origin.y && y >= origin.y - distance
            where Math.Abs(offset.x) <= each.collider.Size.x / 2 && Math.Abs(offset.z) <= each.collider.Size.z / 2
            orderby y
            select new RaycastHit { collider = each.collider, point = new Vector3(origin.x, y, origin.z), normal = normal / normal.magnitude };

        private static IEnumerable<(Collider collider, Vector3 at, Vector2 slope)> Visible(int mask, QueryTriggerInteraction triggers) =>
            Environment.CurrentManagedThreadId != Engine.MainThread ? throw new InvalidOperationException("Physics is for the main thread.")
            : synced.Where(each => each.collider != null && (mask >> each.collider.gameObject.layer & 1) == 1
                && !(each.collider.isTrigger && triggers == QueryTriggerInteraction.Ignore));

        private static int Fill<T>(T[] results, IEnumerable<T> found)
        {
            T[] kept = found.Take(results.Length).ToArray();
            kept.CopyTo(results, 0);
            return kept.Length;
        }
    }
}
