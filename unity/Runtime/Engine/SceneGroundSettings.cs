using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>The inspector's settings, in Unity's axes, metres and degrees.</summary>
    [Serializable]
    public sealed class SceneGroundSettings
    {
        /// <summary>The limits of the world; y is the world's z. Queries answer outside them too.</summary>
        [Header("World")]
        [Tooltip("The limits of the world; y is the world's z. Queries answer outside them too.")]
        public Rect bounds = new(-1024, -1024, 2048, 2048);

        /// <summary>Where the player starts.</summary>
        [Tooltip("Where the player starts.")]
        public Vector3 spawn;

        /// <summary>The direction that the player faces at the start.</summary>
        [Tooltip("The direction that the player faces at the start.")]
        public float spawnYaw;

        /// <summary>Whether the spawn is put on the ground under it.</summary>
        [Tooltip("Whether the spawn is put on the ground under it.")]
        public bool spawnOnGround = true;

        /// <summary>Nothing over this height is ground. With Infinity, ground is found at any altitude.</summary>
        [Header("Rays")]
        [Tooltip("Nothing over this height is ground. With Infinity, ground is found at any altitude.")]
        public float rayTop = float.PositiveInfinity;

        /// <summary>How far under Ray Top ground is found, if that is set.</summary>
        [Tooltip("How far under Ray Top ground is found, if that is set.")]
        [Range(0.01f, 20000)] public float rayLength = 2000;

        /// <summary>The physics layers that can be ground.</summary>
        [Tooltip("The physics layers that can be ground.")]
        public LayerMask collisionMask = Physics.DefaultRaycastLayers;

        /// <summary>A collider is never ground if its name or tag, or an ancestor's, starts with one of these.</summary>
        [Tooltip("A collider is never ground if its name or tag, or an ancestor's, starts with one of these.")]
        public string[] ignore = Array.Empty<string>();

        /// <summary>How many moving and ignored colliders a ray goes through.</summary>
        [Tooltip("How many moving and ignored colliders a ray goes through.")]
        [Range(0, 256)] public int maxSkips = 64;

        /// <summary>How far above a position GroundYBelow still finds a floor.</summary>
        [Tooltip("How far above a position GroundYBelow still finds a floor.")]
        [Range(0, 10)] public float stepHeight = 0.25f;

        /// <summary>Whether heights are cached. If not, every query casts.</summary>
        [Header("Tiles")]
        [Tooltip("Whether heights are cached. If not, every query casts.")]
        public bool cache = true;

        /// <summary>The time that one fixed update may spend on reading colliders, in milliseconds.</summary>
        [Tooltip("The time that one fixed update may spend on reading colliders, in milliseconds.")]
        [Min(0.01f)] public float shapeBudgetMs = 2;

        /// <summary>Samples tiles with rays, and does not make them from shapes. Samples can miss narrow things.</summary>
        [Tooltip("Samples tiles with rays, and does not make them from shapes. Samples can miss narrow things.")]
        public bool sampling;

        /// <summary>With sampling, how far a height may be from a ray's. Zero selects a plain grid.</summary>
        [Tooltip("With sampling, how far a height may be from a ray's. Zero selects a plain grid.")]
        [Range(0, 1)] public float accuracy = 0.01f;

        /// <summary>The side of a cell.</summary>
        [Tooltip("The side of a cell.")]
        [Range(0.1f, 16)] public float cellSize = 1;

        /// <summary>Cells along a tile's edge.</summary>
        [Tooltip("Cells along a tile's edge.")]
        [Range(2, 64)] public int tileCells = 16;

        /// <summary>How many tiles are kept.</summary>
        [Tooltip("How many tiles are kept.")]
        [Range(1, 65536)] public int maxTiles = 1024;

        /// <summary>On the plain grid, a cell whose corners differ by more than this casts.</summary>
        [Tooltip("On the plain grid, a cell whose corners differ by more than this casts.")]
        [Min(0)] public float edgeTolerance = 0.5f;

        /// <summary>The rays that one tick may spend.</summary>
        [Tooltip("The rays that one tick may spend.")]
        [Min(1)] public int raysPerTick = 1024;

        /// <summary>How far round each focus tiles are filled and kept.</summary>
        [Tooltip("How far round each focus tiles are filled and kept.")]
        [Range(0, 4096)] public float prefetchRadius = 32;

        /// <summary>Whether static colliders that come, go or move drop the tiles under them.</summary>
        [Header("Changes")]
        [Tooltip("Whether static colliders that come, go or move drop the tiles under them.")]
        public bool watchColliders = true;

        /// <summary>Fixed updates between two looks at the colliders.</summary>
        [Tooltip("Fixed updates between two looks at the colliders.")]
        [Range(1, 3600)] public int watchEvery = 10;

        /// <summary>The topics for which Publish drops the cache.</summary>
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
            ShapeBudgetMs = Math.Round(shapeBudgetMs, 6),
            Sampling = sampling,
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
