using System;
using System.Linq;
using Groundwork.Native;

namespace Groundwork
{
    /// <summary>A kit and a look as they were when a build started. Make it on the main thread.</summary>
    internal sealed class Art
    {
        private readonly (string Name, GwKitEntry Entry)[] entries;
        private readonly string[] materials;

        public Art(GroundworkKit kit, ModelLook look)
        {
            (GwKitList List, KitEntry Entry)[] listed = kit != null ? kit.Entries.ToArray() : Array.Empty<(GwKitList, KitEntry)>();
            Models = Array.ConvertAll(listed, each => new KitModel(each.Entry.prefab));
            entries = listed.Select((each, key) => Describe(each.List, each.Entry, key)).ToArray();
            materials = look.namedMaterials.Where(named => named.material != null).Select(named => named.name).ToArray();
        }

        /// <summary>By the keys that steps give.</summary>
        public KitModel[] Models { get; }

        /// <summary>Any thread may call it.</summary>
        public string AddTo(string generator, string recipe) =>
            entries.Length + materials.Length > 0 ? Recipes.AddArt(generator, recipe, entries, materials) : recipe;

        private (string, GwKitEntry) Describe(GwKitList list, KitEntry entry, int key)
        {
            (GwVec3 min, GwVec3 max) = Axes.ToCore(Models[key].Measure());
            return (entry.prefab != null ? entry.prefab.name : "no prefab", new GwKitEntry
            {
                Min = min,
                Max = max,
                Scale = entry.scale,
                Weight = entry.weight,
                // In the mirror, a prefab's forward is the core's -Z.
                Yaw = Math.PI + Axes.YawToCore(entry.yaw),
                Key = (uint)key,
                List = list,
                Zones = entry.zones,
                KitUse = entry.whole ? GwKitUse.Whole : GwKitUse.Meshes,
            });
        }
    }
}
