using UnityEngine;

namespace Groundwork
{
    /// <summary>A room that is fused from depth frames or a point cloud, with colours, colliders and the marker "spawn".</summary>
    [AddComponentMenu("Groundwork/Scan"), ExecuteAlways]
    public sealed class GroundworkScan : RecipeGenerator
    {
        /// <summary>Starts with a recipe for the depth frames in the recipe's folder.</summary>
        public GroundworkScan() : base("scan", "{\"version\": 1, \"input\": \"transforms.json\"}")
        {
        }
    }
}
