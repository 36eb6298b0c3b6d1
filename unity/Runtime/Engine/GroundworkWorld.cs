using System;
using System.Collections.Generic;
using System.IO;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Events;

namespace Groundwork
{
    /// <summary>
    /// Streams terrain and towns round its focus while it is enabled. Everything is in world space, so leave
    /// its object at the origin, neither turned nor scaled.
    /// </summary>
    [AddComponentMenu("Groundwork/World")]
    public sealed partial class GroundworkWorld : MonoBehaviour
    {
        /// <summary>The recipe, as JSON.</summary>
        [Tooltip("The recipe, as JSON.")]
        [TextArea(4, 24)]
        public string recipeJson = "{\"version\": 1}";

        /// <summary>A file to use in place of the text above.</summary>
        [Tooltip("A file to use in place of the text above.")]
        public TextAsset recipeFile;

        /// <summary>Where the recipe's relative paths start: a folder in StreamingAssets, or an absolute one.</summary>
        [Tooltip("Where the recipe's relative paths start: a folder in StreamingAssets, or an absolute one.")]
        public string recipeFolder = "";

        /// <summary>Prefabs that take the place of the greybox. They are added to the recipe's own kit.</summary>
        [Tooltip("Prefabs that take the place of the greybox. They are added to the recipe's own kit.")]
        public GroundworkKit kit;

        /// <summary>Starts streaming whenever the component is enabled.</summary>
        [Tooltip("Starts streaming whenever the component is enabled.")]
        public bool startOnEnable = true;

        /// <summary>Tiles load round these. If there are none, the main camera is the focus.</summary>
        [Tooltip("Tiles load round these. If there are none, the main camera is the focus.")]
        public List<Transform> focus = new();

        /// <summary>If set, it is given the loaded tiles' heights and roads.</summary>
        [Tooltip("If set, it is given the loaded tiles' heights and roads.")]
        public SceneGround ground;

        /// <summary>The materials to copy.</summary>
        [Tooltip("The materials to copy.")]
        public ModelLook look = new();

        /// <summary>The milliseconds that a frame may spend on making and destroying objects. It always does one.</summary>
        [Tooltip("The milliseconds that a frame may spend on making and destroying objects. It always does one.")]
        [Min(0)]
        public float frameBudgetMsec = 2;

        /// <summary>Invoked when all of a tile's objects exist, and again when another detail replaces it.</summary>
        [Tooltip("Invoked when all of a tile's objects exist, and again when another detail replaces it.")]
        public UnityEvent<WorldTile> tileReady = new();

        /// <summary>Invoked when a tile is no longer loaded, before its objects are destroyed.</summary>
        [Tooltip("Invoked when a tile is no longer loaded, before its objects are destroyed.")]
        public UnityEvent<WorldTile> tileGone = new();

        /// <summary>Invoked with a tile's coordinates and the cause, which is also logged.</summary>
        [Tooltip("Invoked with a tile's coordinates and the cause, which is also logged.")]
        public UnityEvent<Vector2Int, string> tileFailed = new();

        private readonly Dictionary<Vector2Int, WorldTile> tiles = new();
        private readonly Lazy<StreetMap> streetMap = new(() => new StreetMap());

        // None of these survives a domain reload, before which Unity calls OnDisable.
        [NonSerialized] private World world;
        [NonSerialized] private ScheduledObjects scheduled;
        [NonSerialized] private SceneGround served;
        [NonSerialized] private GwPoint origin;
        [NonSerialized] private int problemsLogged;

        /// <summary>
        /// If set when streaming starts, it takes the place of the recipe's terrain. It is given x and z as they were
        /// before any shift of the origin. It runs on several threads at once, so it must not touch the engine.
        /// </summary>
        public Func<double, double, double> HeightSource { get; set; }

        /// <summary>Whether a recipe has been started and not stopped.</summary>
        public bool IsStreaming => world != null;

        /// <summary>Those whose objects all exist.</summary>
        public IReadOnlyDictionary<Vector2Int, WorldTile> Tiles => tiles;

        /// <summary>Starts the recipe, in place of any that is running. A wrong one throws, and changes nothing.</summary>
        public void StartStreaming()
        {
            if (!Application.isPlaying || !isActiveAndEnabled)
            {
                throw new InvalidOperationException("GroundworkWorld works only while it is enabled in play mode.");
            }
            Open();
        }

        /// <summary>Waits for the threads, and destroys every tile at once. No event follows.</summary>
        public void StopStreaming()
        {
            Serve(null);
            world?.Dispose();
            scheduled?.Dispose();
            tiles.Clear();
            (world, scheduled) = (null, null);
        }

        /// <summary>
        /// Makes the point that is now at <paramref name="x"/> and <paramref name="z"/> the origin, and moves the
        /// tiles by the opposite. Move everything else with them. It may be called before streaming starts.
        /// </summary>
        public void ShiftOrigin(double x, double z)
        {
            if (!double.IsFinite(x + z))
            {
                throw new ArgumentException("The shift is not finite.");
            }
            GwPoint by = Axes.ToCore(x, z);
            var moved = new GwPoint { X = origin.X + by.X, Z = origin.Z + by.Z };
            if (world != null)
            {
                world.Origin = moved;
                Serve(ground);
            }
            origin = moved;
            TakeSteps();
            // Until the next physics step, rays would meet the colliders where they were.
            Physics.SyncTransforms();
        }

        // A reference in the scene is what puts the pipeline's shaders in a build.
        private void Reset() => look = ModelLook.OfPipeline();

        private void OnEnable()
        {
            try
            {
                if (startOnEnable)
                {
                    Open();
                }
            }
            catch (Exception cause) when (cause is GroundworkException or InvalidOperationException)
            {
                Debug.LogError($"{name}: {cause.Message}", this);
            }
        }

        private void OnDisable() => StopStreaming();

        private void Update()
        {
            if (world == null)
            {
                return;
            }
            FollowFocus();
            world.Feed();
            Serve(ground);
            scheduled.Schedule.BeginFrame(frameBudgetMsec);
            TakeSteps();
            for (; problemsLogged < Problems.Count; problemsLogged++)
            {
                Debug.LogWarning($"{name}: {Problems[problemsLogged]}", this);
            }
        }

        private void Open()
        {
            Vector3 skew = transform.TransformPoint(new Vector3(1, 2, 3)) - transform.position - new Vector3(1, 2, 3);
            if (skew.magnitude > 0.01)
            {
                throw new InvalidOperationException("A world's object must be neither turned nor scaled.");
            }
            ModelLook completed = look.Completed();
            string json = recipeFile != null ? recipeFile.text : recipeJson;
            var art = new Art(kit, look);
            var opened = new World(art.AddTo("world", json), Path.Combine(Application.streamingAssetsPath, recipeFolder ?? ""), Axes.HeightsToCore(HeightSource));
            try
            {
                opened.Origin = origin;
            }
            catch
            {
                opened.Dispose();
                throw;
            }
            StopStreaming();
            (world, problemsLogged) = (opened, 0);
            scheduled = new ScheduledObjects { Open = () => new ModelObjects(transform, completed) { IsTile = true, Models = art.Models } };
            world.SetSchedule(scheduled.Schedule);
            world.SetStreetMap(StreetMap.Core);
        }

        private void FollowFocus()
        {
            Span<GwPoint> points = stackalloc GwPoint[World.MaxFocusPoints];
            try
            {
                world.SetFocus(points.Slice(0, FocusPoints.Gather(focus, points)));
            }
            catch (GroundworkException cause)
            {
                Debug.LogError($"{name}: {cause.Message}", this);
            }
        }

        /// <summary>A listener may stop the streaming.</summary>
        private void TakeSteps()
        {
            while (scheduled != null && scheduled.TakeStep(out Step step, out ModelObjects objects))
            {
                Vector2Int coordinates = Axes.TileToUnity(step.Tile);
                if (step.IsHorizon)
                {
                    if (step.Kind == GwStepKind.Open)
                    {
                        objects.Root.name = "Horizon";
                    }
                }
                else if (step.Kind == GwStepKind.Show)
                {
                    // The ground would not notice the new colliders until it next listed them.
                    if (step.Tile.Detail == GwDetail.Near && served?.Running is Ground running)
                    {
                        world.RefreshGround(running, step.Tile.Column, step.Tile.Row);
                    }
                    tileReady.Invoke(tiles[coordinates] = new WorldTile(step.Tile, objects));
                }
                else if (step.Kind == GwStepKind.Gone && tiles.Remove(coordinates, out WorldTile gone))
                {
                    tileGone.Invoke(gone);
                }
                else if (step.Kind == GwStepKind.Fail)
                {
                    Debug.LogError($"{name}: tile {coordinates.x}, {coordinates.y}: {step.Message}", this);
                    tileFailed.Invoke(coordinates, step.Message);
                }
            }
        }

        private void Serve(SceneGround wanted)
        {
            if (served != wanted && served?.Running is Ground former)
            {
                world?.LeaveGround(former);
            }
            served = wanted;
            if (served?.Running is Ground current)
            {
                world?.UpdateGround(current);
            }
        }
    }
}
