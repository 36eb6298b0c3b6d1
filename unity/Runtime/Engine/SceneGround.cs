using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Events;
using UnityEngine.SceneManagement;

namespace Groundwork
{
    /// <summary>Tells where the ground of your own level is, from its colliders' shapes.</summary>
    [AddComponentMenu("Groundwork/Scene Ground")]
    [DisallowMultipleComponent]
    [DefaultExecutionOrder(-1000)]
    public sealed partial class SceneGround : MonoBehaviour
    {
        private const int MaxFocusPoints = 256;

        private static readonly List<SceneGround> Enabled = new();

        /// <summary>Tiles around these are filled first and kept. If there are none, the main camera is the focus.</summary>
        [Tooltip("Tiles around these are filled first and kept. If there are none, the main camera is the focus.")]
        public List<Transform> focus = new();

        /// <summary>After changing these from a script, call ApplySettings.</summary>
        [Tooltip("After changing these from a script, call ApplySettings.")]
        public SceneGroundSettings settings = new();

        /// <summary>Invoked with the world's bounds, on the first fixed update after the component is enabled.</summary>
        [Tooltip("Invoked with the world's bounds, on the first fixed update after the component is enabled.")]
        public UnityEvent<Bounds> worldReady = new();

        /// <summary>Invoked when cached heights are dropped. A listener may call this component.</summary>
        [Tooltip("Invoked when cached heights are dropped. A listener may call this component.")]
        public UnityEvent<GroundChange> groundChanged = new();

        // None of these survives a domain reload; OnEnable makes them anew.
        [NonSerialized] private Ground ground;
        [NonSerialized] private GroundSettings applied;
        [NonSerialized] private ColliderBook book;
        [NonSerialized] private PhysicsRays rays;
        [NonSerialized] private ColliderShapes shapes;
        private readonly List<GwArea> editedAreas = new();
        private readonly List<GroundEvent> events = new();

        /// <summary>Null unless it is enabled in play mode.</summary>
        internal Ground Running => ground;

        private Ground Service =>
            ground ?? throw new InvalidOperationException("SceneGround works only while it is enabled in play mode.");

        /// <summary>Takes up changes to <see cref="settings"/>. A value out of range throws, and changes nothing.</summary>
        public void ApplySettings()
        {
            GroundSettings wanted = settings.ToCore();
            Service.Configure(wanted);
            applied = wanted;
            rays.Mask = shapes.Mask = (int)applied.CollisionMask;
            book.IgnoreRules = applied.Ignore.Length > 0 ? ground : null;
            book.Refresh();
        }

        private void OnEnable()
        {
            book = new ColliderBook();
            rays = new PhysicsRays(book);
            shapes = new ColliderShapes(book);
            ground = new Ground(new GroundSettings(), rays) { SpawnHook = RunSpawnHook };
            if (Enabled.Count > 0)
            {
                Debug.LogWarning($"\"{name}\" and \"{Enabled[0].name}\" are two providers of the same ground: remove one.", this);
            }
            Enabled.Add(this);
            SceneManager.sceneLoaded += OnSceneLoaded;
            SceneManager.sceneUnloaded += OnSceneUnloaded;
            TerrainCallbacks.heightmapChanged += OnHeightsChanged;
            TerrainCallbacks.textureChanged += OnTextureChanged;
            ApplyOrComplain();
            RestoreAdded();
        }

        // Unity also calls this before a domain reload, so no native object outlives its callbacks.
        private void OnDisable()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            SceneManager.sceneUnloaded -= OnSceneUnloaded;
            TerrainCallbacks.heightmapChanged -= OnHeightsChanged;
            TerrainCallbacks.textureChanged -= OnTextureChanged;
            Enabled.Remove(this);
            ground?.Dispose();
            shapes?.Dispose();
            (ground, shapes, applied) = (null, null, null);
        }

        private void OnValidate()
        {
            if (ground != null)
            {
                ApplyOrComplain();
            }
        }

        private void FixedUpdate()
        {
            if (applied == null)
            {
                return;
            }
            book.Refresh();
            FollowFocus();
            // Shapes are read from transforms and checked against rays, so the two must agree.
            Physics.SyncTransforms();
            ground.Tick(shapes);
            while (ground.NextUnreadable(out ulong id))
            {
                if (book.Find(id) is Collider collider && collider != null)
                {
                    Debug.LogWarning(
                        $"SceneGround: queries over \"{collider.name}\" cast rays, which is slower, because it cannot be read. {ColliderShapes.Advice(collider)}",
                        collider);
                }
            }
            editedAreas.ForEach(area => ground.Invalidate(area));
            editedAreas.Clear();
            InvokeEvents();
        }

        private void ApplyOrComplain()
        {
            try
            {
                ApplySettings();
            }
            catch (GroundworkException error)
            {
                Debug.LogError($"SceneGround: {error.Message}", this);
            }
        }

        private void FollowFocus()
        {
            Span<GwPoint> points = stackalloc GwPoint[MaxFocusPoints];
            ground.SetFocus(points.Slice(0, FocusPoints.Gather(focus, points)));
        }

        /// <summary>Events that listeners cause wait for the next update, or one that invalidates would never return.</summary>
        private void InvokeEvents()
        {
            events.Clear();
            while (ground.PollEvent(out GroundEvent next))
            {
                events.Add(next);
            }
            for (int i = 0; i < events.Count && ground != null; i++)
            {
                switch (events[i].Kind)
                {
                    case GwGroundEventKind.Ready:
                        worldReady.Invoke(WorldBounds());
                        break;
                    case GwGroundEventKind.Changed:
                        groundChanged.Invoke(new GroundChange(events[i]));
                        break;
                    case GwGroundEventKind.Warning:
                        Debug.LogWarning($"SceneGround: {events[i].Text}", this);
                        break;
                }
            }
        }

        private void OnSceneLoaded(Scene scene, LoadSceneMode mode)
        {
            if (mode == LoadSceneMode.Single)
            {
                ground.EnterScene();
            }
            else if (applied?.WatchColliders == true)
            {
                Physics.SyncTransforms();
                ground.ListAgain(shapes);
            }
            else
            {
                ground.Invalidate();
            }
        }

        private void OnSceneUnloaded(Scene scene) => OnSceneLoaded(scene, LoadSceneMode.Additive);

        private void OnHeightsChanged(Terrain terrain, RectInt region, bool synched) =>
            DropTerrain(terrain, region, terrain.terrainData.heightmapResolution - 1);

        private void OnTextureChanged(Terrain terrain, string texture, RectInt region, bool synched)
        {
            if (texture == TerrainData.HolesTextureName)
            {
                DropTerrain(terrain, region, terrain.terrainData.holesResolution);
            }
        }

        /// <summary>Drops the tiles now and after the next reading, which may come before the collider changes.</summary>
        private void DropTerrain(Terrain terrain, RectInt region, int cells)
        {
            Vector3 origin = terrain.GetPosition();
            Vector3 cell = terrain.terrainData.size / cells;
            GwArea area = Axes.ToCore(Rect.MinMaxRect(
                origin.x + (region.xMin - 1) * cell.x, origin.z + (region.yMin - 1) * cell.z,
                origin.x + region.xMax * cell.x, origin.z + region.yMax * cell.z));
            ground.Invalidate(area);
            editedAreas.Add(area);
        }
    }
}
