using System;

namespace Groundwork.Native
{
    /// <summary>The settings of a <see cref="Ground"/>, starting from the library's defaults.</summary>
    public sealed unsafe class GroundSettings
    {
        private GwGroundSettings values;

        public GroundSettings()
        {
            Status.CheckVersion();
            GwGroundSettings defaults;
            Status.Check(Api.gw_ground_settings_default(&defaults, (nuint)sizeof(GwGroundSettings)));
            values = defaults;
        }

        internal delegate GwStatus Receiver(GwGroundSettings* settings);

        public uint CollisionMask { get => values.CollisionMask; set => values.CollisionMask = value; }
        public GwArea Bounds { get => values.Bounds; set => values.Bounds = value; }
        public GwVec3 Spawn { get => values.Spawn; set => values.Spawn = value; }
        public double SpawnYaw { get => values.SpawnYaw; set => values.SpawnYaw = value; }
        public bool SpawnOnGround { get => values.SpawnOnGround != 0; set => values.SpawnOnGround = value ? 1u : 0u; }
        public double RayTop { get => values.RayTop; set => values.RayTop = value; }
        public double RayLength { get => values.RayLength; set => values.RayLength = value; }
        public uint MaxSkips { get => values.MaxSkips; set => values.MaxSkips = value; }
        public double StepHeight { get => values.StepHeight; set => values.StepHeight = value; }
        public bool Cache { get => values.Cache != 0; set => values.Cache = value ? 1u : 0u; }
        public double Accuracy { get => values.Accuracy; set => values.Accuracy = value; }
        public double CellSize { get => values.CellSize; set => values.CellSize = value; }
        public uint TileCells { get => values.TileCells; set => values.TileCells = value; }
        public uint MaxTiles { get => values.MaxTiles; set => values.MaxTiles = value; }
        public double EdgeTolerance { get => values.EdgeTolerance; set => values.EdgeTolerance = value; }
        public uint RaysPerTick { get => values.RaysPerTick; set => values.RaysPerTick = value; }
        public double PrefetchRadius { get => values.PrefetchRadius; set => values.PrefetchRadius = value; }
        public bool WatchColliders { get => values.WatchColliders != 0; set => values.WatchColliders = value ? 1u : 0u; }
        public uint WatchEvery { get => values.WatchEvery; set => values.WatchEvery = value; }
        public string[] Ignore { get; set; } = Array.Empty<string>();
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
