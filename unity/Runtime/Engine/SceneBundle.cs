using System.IO;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Loads a scene bundle that need not be trusted, and shows its static geometry with colliders.</summary>
    [AddComponentMenu("Groundwork/Scene Bundle"), ExecuteAlways]
    public sealed class SceneBundle : GroundworkGenerator
    {
        /// <summary>A folder or a .zip file: in StreamingAssets, or at an absolute path.</summary>
        [Tooltip("A folder or a .zip file: in StreamingAssets, or at an absolute path.")]
        public string path = "";

        /// <summary>Also refuses a bundle for what is found inside its model and pictures, such as a spawn with no floor.</summary>
        [Tooltip("Also refuses a bundle for what is found inside its model and pictures, such as a spawn with no floor.")]
        public bool strict;

        /// <summary>If set, the bytes of a zip to load in place of the path. Do not change them during a load.</summary>
        [field: System.NonSerialized] // a reload of scripts would turn null into an empty array
        public byte[] Zip { get; set; }

        /// <summary>If set, they take the place of the default budgets.</summary>
        public BundleSettings Settings { get; set; }

        /// <summary>The report of the last load that ended, shown or refused, or null.</summary>
        public BundleReport Report { get; private set; }

        /// <summary>The manifest of what is shown, in the core's space, or null.</summary>
        public BundleManifest Manifest => Result?.Manifest;

        /// <summary>Where the player starts, in world space, or null until something is shown.</summary>
        public Pose? Spawn => Manifest != null ? PoseOf(Manifest.Spawns[0]) : null;

        /// <summary>A spawn point or a seat in world space. Its forward is the way the player faces.</summary>
        public Pose PoseOf(BundlePlace place) => InWorld(place.Position, Quaternion.Euler(0, Axes.YawToUnity(place.Yaw), 0));

        /// <summary>A surface's centre in world space. As with Unity's quad, its forward points away from the viewer.</summary>
        public Pose PoseOf(MediaSurface surface) => InWorld(surface.Position, Axes.ToUnity(surface.Rotation));

        /// <summary>Checks the bundle without loading it, on this thread. It also works in edit mode.</summary>
        public BundleReport Validate() => Bundle.Validate(ChosenInput(), ChosenSettings());

        private protected override RecipeJob CreateJob()
        {
            (BundleInput input, BundleSettings settings) = (ChosenInput(), ChosenSettings());
            return new RecipeJob((progress, cancel) => Bundle.Load(input, settings, progress, cancel), false);
        }

        private protected override void Ended(RecipeJob ended) => Report = ended.Report;

        private BundleInput ChosenInput() =>
            Zip != null ? new BundleInput(Zip) : new BundleInput(Path.Combine(Application.streamingAssetsPath, path ?? ""));

        private BundleSettings ChosenSettings()
        {
            BundleSettings settings = Settings?.Copy() ?? new BundleSettings();
            settings.Strict |= strict;
            return settings;
        }

        private Pose InWorld(GwVec3 position, Quaternion turn) => new(transform.TransformPoint(Axes.ToUnity(position)), transform.rotation * turn);
    }
}
