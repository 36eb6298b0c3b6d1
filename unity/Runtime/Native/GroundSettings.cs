using System;

namespace Groundwork.Native
{
    /// <summary>The settings of a <see cref="Ground"/>, starting from the library's defaults.</summary>
    public sealed unsafe class GroundSettings
    {
        private GwGroundSettings values;

        /// <summary>Takes the library's defaults.</summary>
        public GroundSettings()
        {
            Status.CheckVersion();
            GwGroundSettings defaults;
            Status.Check(Api.gw_ground_settings_default(&defaults, (nuint)sizeof(GwGroundSettings)));
            values = defaults;
        }

        internal delegate GwStatus Receiver(GwGroundSettings* settings);

        /// <summary>The physics layers that can be ground.</summary>
        public uint CollisionMask { get => values.CollisionMask; set => values.CollisionMask = value; }

        /// <summary>The limits of the world. Queries answer outside them too.</summary>
        public GwArea Bounds { get => values.Bounds; set => values.Bounds = value; }

        /// <summary>Where the player starts.</summary>
        public GwVec3 Spawn { get => values.Spawn; set => values.Spawn = value; }

        /// <summary>The direction that the player faces at the start.</summary>
        public double SpawnYaw { get => values.SpawnYaw; set => values.SpawnYaw = value; }

        /// <summary>Whether the spawn is put on the ground under it.</summary>
        public bool SpawnOnGround { get => values.SpawnOnGround != 0; set => values.SpawnOnGround = value ? 1u : 0u; }

        /// <summary>Nothing over this height is ground. Infinity leaves it unset.</summary>
        public double RayTop { get => values.RayTop; set => values.RayTop = value; }

        /// <summary>How far under RayTop ground is found, if that is set.</summary>
        public double RayLength { get => values.RayLength; set => values.RayLength = value; }

        /// <summary>How many moving and ignored colliders a ray goes through.</summary>
        public uint MaxSkips { get => values.MaxSkips; set => values.MaxSkips = value; }

        /// <summary>How far above a position GroundYBelow still finds a floor.</summary>
        public double StepHeight { get => values.StepHeight; set => values.StepHeight = value; }

        /// <summary>Whether heights are cached. If not, every query casts.</summary>
        public bool Cache { get => values.Cache != 0; set => values.Cache = value ? 1u : 0u; }

        /// <summary>The time that one tick may spend on the host's shapes, in milliseconds.</summary>
        public double ShapeBudgetMs { get => values.ShapeBudgetMs; set => values.ShapeBudgetMs = value; }

        /// <summary>Whether tiles are sampled with rays, and not made from shapes.</summary>
        public bool Sampling { get => values.Sampling != 0; set => values.Sampling = value ? 1u : 0u; }

        /// <summary>With Sampling, how far a height may be from a ray's. Zero selects a plain grid.</summary>
        public double Accuracy { get => values.Accuracy; set => values.Accuracy = value; }

        /// <summary>The side of a cell.</summary>
        public double CellSize { get => values.CellSize; set => values.CellSize = value; }

        /// <summary>Cells along a tile's edge.</summary>
        public uint TileCells { get => values.TileCells; set => values.TileCells = value; }

        /// <summary>How many tiles are kept.</summary>
        public uint MaxTiles { get => values.MaxTiles; set => values.MaxTiles = value; }

        /// <summary>On the plain grid, a cell whose corners differ by more than this casts.</summary>
        public double EdgeTolerance { get => values.EdgeTolerance; set => values.EdgeTolerance = value; }

        /// <summary>The rays that one tick may spend.</summary>
        public uint RaysPerTick { get => values.RaysPerTick; set => values.RaysPerTick = value; }

        /// <summary>How far round each focus tiles are filled and kept.</summary>
        public double PrefetchRadius { get => values.PrefetchRadius; set => values.PrefetchRadius = value; }

        /// <summary>Whether static colliders that come, go or move drop the tiles under them.</summary>
        public bool WatchColliders { get => values.WatchColliders != 0; set => values.WatchColliders = value ? 1u : 0u; }

        /// <summary>Ticks between two looks at a collider.</summary>
        public uint WatchEvery { get => values.WatchEvery; set => values.WatchEvery = value; }

        /// <summary>Prefixes of the entity ids that are never ground.</summary>
        public string[] Ignore { get; set; } = Array.Empty<string>();

        /// <summary>The topics for which Publish drops the cache.</summary>
        public string[] InvalidateOn { get; set; } = Array.Empty<string>();

        internal void PassTo(Receiver receiver)
        {
            using var ignore = new Utf8Strings(Ignore);
            using var topics = new Utf8Strings(InvalidateOn);
            GwGroundSettings native = values;
            native.Ignore = ignore.Items;
            native.IgnoreCount = ignore.Count;
            native.InvalidateOn = topics.Items;
            native.InvalidateOnCount = topics.Count;
            Status.Check(receiver(&native));
        }
    }
}
