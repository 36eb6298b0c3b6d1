using UnityEngine;

namespace Groundwork
{
    /// <summary>A checked greybox site: terrain, props, colliders, and the markers "spawn" and "landmark".</summary>
    [AddComponentMenu("Groundwork/Site"), ExecuteAlways]
    public sealed class GroundworkSite : RecipeGenerator
    {
        /// <summary>Starts with the recipe of a basin.</summary>
        public GroundworkSite() : base("site", "{\"version\": 1, \"landform\": \"basin\", \"size\": 150, \"seed\": 1}")
        {
        }
    }
}
