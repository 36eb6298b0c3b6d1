using System;
using System.IO;
using System.Threading;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Builds a recipe. It runs off the main thread, so it must not touch the engine.</summary>
    internal delegate IGenerated Generate(string recipe, string folder, Action<double> progress, CancellationToken cancel);

    /// <summary>A generator that builds a JSON recipe.</summary>
    public abstract class RecipeGenerator : GroundworkGenerator
    {
        /// <summary>The recipe, as JSON.</summary>
        [Tooltip("The recipe, as JSON.")]
        [TextArea(4, 24)]
        public string recipeJson;

        /// <summary>A file to use in place of the text above.</summary>
        [Tooltip("A file to use in place of the text above.")]
        public TextAsset recipeFile;

        /// <summary>Where the recipe's relative paths start: a folder in StreamingAssets, or an absolute one.</summary>
        [Tooltip("Where the recipe's relative paths start: a folder in StreamingAssets, or an absolute one.")]
        public string recipeFolder = "";

        /// <summary>Prefabs that take the place of the greybox. They are added to the recipe's own kit.</summary>
        [Tooltip("Prefabs that take the place of the greybox. They are added to the recipe's own kit.")]
        public GroundworkKit kit;

        /// <summary>Makes the ground a Unity terrain instead of meshes. A terrain cannot be turned or scaled.</summary>
        [Tooltip("Makes the ground a Unity terrain instead of meshes. A terrain cannot be turned or scaled.")]
        public bool useUnityTerrain;

        /// <summary>If set, it is given the terrain's heights and any roads. This object must then be neither turned nor scaled.</summary>
        [Tooltip("If set, it is given the terrain's heights and any roads. This object must then be neither turned nor scaled.")]
        public SceneGround ground;

        [NonSerialized] private (SceneGround Ground, Vector3 Position, bool IsAligned) registered;

        private readonly string generator;

        /// <summary>Takes the core's name for the generator, and the recipe that a new component has.</summary>
        private protected RecipeGenerator(string generator, string example) => (this.generator, recipeJson) = (generator, example);

        /// <summary>Its terrain in the core's space, or null. The component owns it.</summary>
        public Heightfield Heightfield => Result?.Terrain;

        /// <summary>Takes from the scene what a build needs, on the main thread.</summary>
        private protected virtual Generate PrepareBuild() =>
            (recipe, folder, progress, cancel) => new Level(Level.Generate(generator, recipe, folder, progress, cancel));

        private protected override RecipeJob CreateJob()
        {
            Generate generate = PrepareBuild();
            string json = recipeFile != null ? recipeFile.text : recipeJson;
            string files = Path.Combine(Application.streamingAssetsPath, recipeFolder ?? "");
            var art = new Art(kit, look);
            return new RecipeJob((progress, cancel) => generate(art.AddTo(generator, json), files, progress, cancel), useUnityTerrain) { Models = art.Models };
        }

        /// <summary>Keeps the heights and roads that the ground was given where the objects are.</summary>
        private protected override void FollowTransform()
        {
            bool isAligned = transform.rotation == Quaternion.identity && transform.lossyScale == Vector3.one;
            if (Heightfield == null || registered == (ground, transform.position, isAligned))
            {
                return;
            }
            Unregister();
            registered = (ground, transform.position, isAligned);
            if (ground != null && isAligned)
            {
                ground.SetHeightfield(Result.Terrain, transform.position);
                if (Result.Plan != null)
                {
                    ground.SetRoads(Result.Plan, transform.position);
                }
            }
            else if (ground != null)
            {
                Debug.LogWarning($"{name} is turned or scaled, so the ground knows it only by its colliders.", this);
            }
        }

        private protected override void Unregister()
        {
            if (registered.Ground != null)
            {
                registered.Ground.RemoveHeightfield(Result.Terrain);
                if (Result.Plan != null)
                {
                    registered.Ground.RemoveRoads(Result.Plan);
                }
            }
            registered = default;
        }
    }
}
