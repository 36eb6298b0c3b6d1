using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>The inspector's settings, in Unity's axes, metres and degrees.</summary>
    [Serializable]
    public sealed class SceneGroundSettings
    {
        [Header("World")]
        [Tooltip("The limits of the world; y is the world's z. Queries answer outside them too.")]
        public Rect bounds = new(-1024, -1024, 2048, 2048);
        public Vector3 spawn;
        public float spawnYaw;
        public bool spawnOnGround = true;

        [Header("Rays")]
        [Tooltip("The height that rays start from. It must be above all ground.")]
        [Range(-10000, 10000)] public float rayTop = 1000;
        [Range(0.01f, 20000)] public float rayLength = 2000;
        public LayerMask collisionMask = Physics.DefaultRaycastLayers;
        [Tooltip("A collider is never ground if its name or tag, or an ancestor's, starts with one of these.")]
        public string[] ignore = Array.Empty<string>();
        [Tooltip("How many moving and ignored colliders a ray goes through.")]
        [Range(0, 16)] public int maxSkips = 4;
        [Tooltip("How far above a position GroundYBelow still finds a floor.")]
        [Range(0, 10)] public float stepHeight = 0.25f;

        [Header("Tiles")]
        public bool cache = true;
        [Tooltip("How far a cached height may be from a ray's. Zero selects a plain grid.")]
        [Range(0, 1)] public float accuracy = 0.01f;
        [Range(0.1f, 16)] public float cellSize = 1;
        [Range(2, 64)] public int tileCells = 16;
        [Range(1, 65536)] public int maxTiles = 1024;
        [Tooltip("On the plain grid, a cell whose corners differ by more than this casts.")]
        [Min(0)] public float edgeTolerance = 0.5f;
        [Min(1)] public int raysPerTick = 1024;
        [Range(0, 4096)] public float prefetchRadius = 32;

        [Header("Changes")]
        public bool watchColliders = true;
        [Tooltip("Fixed updates between two looks at the colliders.")]
        [Range(1, 3600)] public int watchEvery = 10;
        [Tooltip("The topics for which Publish drops the cache.")]
        public string[] invalidateOn = Array.Empty<string>();

        internal GroundSettings ToCore() => new()
        {
            Bounds = Axes.ToCore(bounds),
            Spawn = Axes.ToCore(spawn),
            SpawnYaw = Axes.YawToCore(spawnYaw),
            SpawnOnGround = spawnOnGround,
            RayTop = rayTop,
            // The float nearest 0.01 lies just under the least length allowed.
            RayLength = Math.Round(rayLength, 6),
            CollisionMask = (uint)collisionMask.value,
            Ignore = (string[])ignore.Clone(),
            MaxSkips = (uint)maxSkips,
            StepHeight = stepHeight,
            Cache = cache,
            Accuracy = accuracy,
            CellSize = cellSize,
            TileCells = (uint)tileCells,
            MaxTiles = (uint)maxTiles,
            EdgeTolerance = edgeTolerance,
            RaysPerTick = (uint)raysPerTick,
            PrefetchRadius = prefetchRadius,
            WatchColliders = watchColliders,
            WatchEvery = (uint)watchEvery,
            InvalidateOn = invalidateOn,
        };
    }
}
