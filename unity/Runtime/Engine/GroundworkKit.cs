using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>One model of a kit. It stands on its lowest point, and its forward faces the street.</summary>
    [Serializable]
    public sealed class KitEntry
    {
        /// <summary>It is measured by its mesh renderers.</summary>
        [Tooltip("It is measured by its mesh renderers.")]
        public GameObject prefab;

        /// <summary>It is scaled evenly by this.</summary>
        [Tooltip("It is scaled evenly by this.")]
        public float scale = 1;

        /// <summary>How often it is chosen beside the others.</summary>
        [Tooltip("How often it is chosen beside the others.")]
        [Min(0)]
        public float weight = 1;

        /// <summary>A turn about Y, in degrees, that brings its front to +Z.</summary>
        [Tooltip("A turn about Y, in degrees, that brings its front to +Z.")]
        public float yaw;

        /// <summary>Where it belongs.</summary>
        [Tooltip("Where it belongs.")]
        public GwZones zones;

        /// <summary>Gives each place a whole copy, with its scripts, colliders and LODs. Otherwise only its meshes are drawn.</summary>
        [Tooltip("Gives each place a whole copy, with its scripts, colliders and LODs. Otherwise only its meshes are drawn.")]
        public bool whole;
    }

    /// <summary>Prefabs that take the place of the greybox. A list that is empty leaves its greybox as it is.</summary>
    [CreateAssetMenu(menuName = "Groundwork/Kit")]
    public sealed class GroundworkKit : ScriptableObject
    {
        /// <summary>Lots are cut to fit these.</summary>
        [Tooltip("Lots are cut to fit these.")]
        public List<KitEntry> buildings = new();

        /// <summary>These line the streets, in place of lamps.</summary>
        [Tooltip("These line the streets, in place of lamps.")]
        public List<KitEntry> furniture = new();

        /// <summary>These are for streets, gardens, parks and the country.</summary>
        [Tooltip("These are for streets, gardens, parks and the country.")]
        public List<KitEntry> plants = new();

        internal IEnumerable<(GwKitList List, KitEntry Entry)> Entries =>
            buildings.Select(entry => (GwKitList.Buildings, entry))
                .Concat(furniture.Select(entry => (GwKitList.Furniture, entry)))
                .Concat(plants.Select(entry => (GwKitList.Plants, entry)));

        // The inspector may start a list's first entry with zeros, and not with the values above.
        private void OnValidate()
        {
            foreach ((_, KitEntry entry) in Entries.Where(each => each.Entry.scale == 0 && each.Entry.weight == 0))
            {
                entry.scale = 1;
                entry.weight = 1;
            }
        }
    }
}
