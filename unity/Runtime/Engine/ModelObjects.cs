using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Groundwork
{
    /// <summary>
    /// The one place where a model becomes GameObjects. It owns them and their meshes, materials and
    /// textures, which Unity does not destroy with a GameObject. Use it on the main thread.
    /// </summary>
    public sealed class ModelObjects : IDisposable
    {
        /// <summary>Channels 1 and 2 are for lightmaps.</summary>
        private const int BlendChannel = 3;

        /// <summary>A view of 60 degrees is this much taller than it is far away.</summary>
        private const float ViewHeight = 1.1547f;

        /// <summary>The share of the view's height at which a LODGroup is culled. Its size is chosen to suit.</summary>
        private const float CulledAt = 0.1f;

        private readonly List<Object> owned = new();
        private readonly Dictionary<string, Transform> markers = new();
        private readonly List<Renderer> renderers = new();
        private readonly Transform parent;
        private readonly ModelLook look;

        // What the steps work from, until all is made.
        private TerrainGrid grid;
        private Model model;
        private ModelData data;
        private Mesh[] meshes;
        private ModelMaterials materials;
        private TerrainPicture picture;

        /// <summary>
        /// Makes a model's objects under <paramref name="parent"/>, on its layer. With <paramref name="terrain"/>,
        /// a Terrain takes the place of the model's terrain chunks.
        /// </summary>
        public ModelObjects(ModelData model, Transform parent, ModelLook look = null, TerrainGrid terrain = null)
            : this(parent, look ?? new ModelLook(), terrain)
        {
            using var schedule = new Schedule();
            schedule.Show(model.Arranged ?? throw new ArgumentException("It must come from Model.ToData.", nameof(model)));
            schedule.BeginFrame(double.PositiveInfinity);
            while (schedule.Next(out Step step))
            {
                Take(step);
            }
        }

        internal ModelObjects(Transform parent, ModelLook look, TerrainGrid terrain = null) =>
            (this.parent, this.look, grid) = (parent, look.Completed(), terrain);

        /// <summary>The parent of everything that was made.</summary>
        public Transform Root { get; private set; }

        /// <summary>Null unless one was asked for.</summary>
        public Terrain Terrain { get; private set; }

        /// <summary>A tile stands in world space, and a level at its parent.</summary>
        internal bool IsTile { get; set; }

        /// <summary>The kit, by the keys that steps give.</summary>
        internal KitModel[] Models { get; set; } = Array.Empty<KitModel>();

        /// <summary>A named place such as "spawn", whose forward is the way it faces, or null.</summary>
        public Transform FindMarker(string name) => markers.TryGetValue(name, out Transform found) ? found : null;

        /// <summary>Destroys all of it: in play mode, at the end of the frame.</summary>
        public void Dispose()
        {
            owned.ForEach(Destroy);
            owned.Clear();
            ForgetModel();
        }

        /// <summary>Keeps all of it out of the saved scene.</summary>
        internal void MarkAsPreview()
        {
            foreach (Object made in owned.Concat(Root.GetComponentsInChildren<Transform>(true).Select(each => each.gameObject)))
            {
                made.hideFlags = HideFlags.DontSave;
            }
        }

        /// <summary>Carries out one of the core's steps.</summary>
        internal void Take(in Step step)
        {
            switch (step.Kind)
            {
                case GwStepKind.Open:
                    Open(step.Model);
                    Place(step.Tile);
                    break;
                case GwStepKind.Move:
                    Place(step.Tile);
                    break;
                case GwStepKind.Mesh:
                    data.Meshes[step.Index] ??= model.GetMesh(step.Index);
                    break;
                case GwStepKind.Batch:
                    AddBatch(data.Instances[step.Index], step);
                    break;
                case GwStepKind.Marker:
                    AddMarker(data.Markers[step.Index]);
                    break;
                case GwStepKind.Show or GwStepKind.Hide or GwStepKind.Gone:
                    SetDrawn(step.Kind == GwStepKind.Show);
                    ForgetModel();
                    break;
                case GwStepKind.DestroyOne:
                    DestroyNewest();
                    break;
                case GwStepKind.Close:
                    Dispose();
                    break;
            }
        }

        private static void Destroy(Object doomed)
        {
            if (doomed != null && Application.isPlaying)
            {
                // Destroy waits for the end of the frame. This leaves the physics now, where it is timed.
                (doomed as GameObject)?.SetActive(false);
                Object.Destroy(doomed);
            }
            else if (doomed != null)
            {
                Object.DestroyImmediate(doomed);
            }
        }

        private static GameObject Child(string name, Transform parent)
        {
            var child = new GameObject(name) { layer = parent != null ? parent.gameObject.layer : 0 };
            child.transform.SetParent(parent, false);
            return child;
        }

        private void Open(Model arranged)
        {
            model = arranged;
            data = model.WithoutMeshes();
            meshes = new Mesh[data.Meshes.Length];
            materials = new ModelMaterials(data.Materials, look, owned);
            Root = Own(Child("Model", parent)).transform;
            if (grid != null || look.vertexColourMaterial == null)
            {
                foreach (ModelInstance chunk in data.Instances.Where(instance => instance.IsTerrain))
                {
                    data.Meshes[chunk.Mesh] = model.GetMesh(chunk.Mesh);
                }
                picture = TerrainPicture.Of(data);
            }
        }

        private void Place(GwTile tile)
        {
            if (IsTile && Root != null)
            {
                Root.position = Axes.ToUnity(tile.Position);
            }
        }

        private void ForgetModel()
        {
            model?.Dispose();
            (grid, model, data, meshes, materials, picture) = (null, null, null, null, null, null);
        }

        private void SetDrawn(bool isDrawn) => renderers.FindAll(each => each != null).ForEach(each => each.enabled = isDrawn);

        /// <summary>The root is the oldest, and waits for the group to be closed.</summary>
        private void DestroyNewest()
        {
            if (owned.Count > 1)
            {
                Destroy(owned[^1]);
                owned.RemoveAt(owned.Count - 1);
            }
        }

        private void AddBatch(ModelInstance instance, in Step step)
        {
            ModelMesh source = data.Meshes[instance.Mesh];
            if (instance.IsTerrain && grid != null)
            {
                Terrain ??= AddTerrain(materials.TerrainLayerFor(source, picture, Axes.Narrow(grid.Size)));
                return;
            }
            bool isPainted = instance.IsTerrain && picture != null && !materials.IsReplaced(source);
            Mesh mesh = meshes[instance.Mesh] ??= CreateMesh(source, isPainted ? picture.UvsOf(instance, source) : source.Uvs, instance.Name);
            GameObject placed = Own(Child(instance.Name, Root));
            placed.transform.localPosition = Axes.ToUnity(instance.Position);
            placed.transform.localRotation = Axes.ToUnity(instance.Rotation);
            placed.transform.localScale = Axes.Narrow(instance.Scale);
            // The collider precedes the filter, whose mesh it would otherwise take up and cook at once.
            AddCollider(placed, mesh, step.Collider);

            // A key that the kit lacks came from the recipe, and its box is drawn.
            KitModel own = step.KitUse != GwKitUse.None && step.KitKey < Models.Length ? Models[step.KitKey] : null;
            Renderer[] added;
            if (own == null)
            {
                added = new[] { Draw(placed, mesh, new[] { isPainted ? materials.For(source, picture) : materials.For(source) }, step.CastsShadow) };
                LimitSight(placed, added, mesh.bounds.center, step.VisibleTo);
            }
            else if (step.KitUse == GwKitUse.Whole)
            {
                GameObject copy = Object.Instantiate(own.Prefab, placed.transform, false);
                CopyPlace(own.Prefab.transform, copy.transform);
                added = Array.FindAll(copy.GetComponentsInChildren<Renderer>(true), each => each.enabled);
            }
            else
            {
                added = DrawParts(placed, own, step.CastsShadow);
                LimitSight(placed, added, mesh.bounds.center, step.VisibleTo);
            }
            Array.ForEach(added, each => each.enabled = false);
            renderers.AddRange(added);
        }

        private static Renderer Draw(GameObject placed, Mesh mesh, Material[] surfaces, bool castsShadow)
        {
            placed.AddComponent<MeshFilter>().sharedMesh = mesh;
            MeshRenderer renderer = placed.AddComponent<MeshRenderer>();
            renderer.sharedMaterials = surfaces;
            renderer.shadowCastingMode = castsShadow ? ShadowCastingMode.On : ShadowCastingMode.Off;
            return renderer;
        }

        private static Renderer[] DrawParts(GameObject placed, KitModel own, bool castsShadow) => own.Parts.Select(part =>
        {
            GameObject child = Child(part.Renderer.name, placed.transform);
            CopyPlace(part.Renderer.transform, child.transform);
            return Draw(child, part.Mesh, part.Renderer.sharedMaterials, castsShadow && part.Renderer.shadowCastingMode != ShadowCastingMode.Off);
        }).ToArray();

        /// <summary>Puts a copy where the original was measured.</summary>
        private static void CopyPlace(Transform original, Transform copy)
        {
            copy.localPosition = original.position;
            copy.localRotation = original.rotation;
            copy.localScale = original.lossyScale;
        }

        /// <summary>Unity culls by a share of the view's height, and multiplies a group's size by its greatest scale.</summary>
        private static void LimitSight(GameObject placed, Renderer[] drawn, Vector3 middle, float distance)
        {
            if (float.IsFinite(distance))
            {
                Vector3 scale = placed.transform.localScale;
                LODGroup group = placed.AddComponent<LODGroup>();
                group.SetLODs(new[] { new LOD(CulledAt, drawn) });
                group.localReferencePoint = middle;
                group.size = CulledAt * ViewHeight * distance / Math.Max(Math.Abs(scale.x), Math.Max(Math.Abs(scale.y), Math.Abs(scale.z)));
            }
        }

        private static void AddCollider(GameObject placed, Mesh mesh, GwCollider kind)
        {
            if (kind == GwCollider.Box)
            {
                BoxCollider box = placed.AddComponent<BoxCollider>();
                box.center = mesh.bounds.center;
                box.size = mesh.bounds.extents * 2;
            }
            else if (kind != GwCollider.None)
            {
                MeshCollider collider = placed.AddComponent<MeshCollider>();
                collider.convex = kind == GwCollider.Hull;
                collider.sharedMesh = mesh;
            }
        }

        private void AddMarker(ModelMarker marker)
        {
            Transform placed = Own(Child(marker.Name, Root)).transform;
            placed.localPosition = Axes.ToUnity(marker.Position);
            placed.localRotation = Quaternion.Euler(0, Axes.YawToUnity(marker.Yaw), 0);
            markers.TryAdd(marker.Name, placed);
        }

        private Mesh CreateMesh(ModelMesh source, float[] uvs, string name)
        {
            // The format comes first, since changing it clears the indices.
            bool isLarge = source.Positions.Length / 3 > ushort.MaxValue;
            var mesh = new Mesh { name = name, indexFormat = isLarge ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            mesh.SetVertices(Axes.VectorsToUnity(source.Positions));
            mesh.SetNormals(Axes.VectorsToUnity(source.Normals));
            if (uvs.Length > 0)
            {
                mesh.SetUVs(0, Axes.UvsToUnity(uvs));
            }
            if (source.Colours.Length > 0)
            {
                mesh.SetColors(ModelMaterials.VertexColours(source.Colours));
            }
            if (source.Blend.Length > 0)
            {
                Vector4 Weights(int vertex) => new(source.Blend[4 * vertex], source.Blend[4 * vertex + 1], source.Blend[4 * vertex + 2], source.Blend[4 * vertex + 3]);
                mesh.SetUVs(BlendChannel, Enumerable.Range(0, mesh.vertexCount).Select(Weights).ToArray());
            }
            mesh.SetIndices(Axes.TrianglesToUnity(source.Indices), MeshTopology.Triangles, 0);
            MeshShapes.NoteGenerated(mesh, source);
            return Own(mesh);
        }

        private Terrain AddTerrain(TerrainLayer layer)
        {
            // Setting the resolution changes the size, so it comes first.
            TerrainData land = Own(new TerrainData { heightmapResolution = grid.Resolution, size = Axes.Narrow(grid.Size) });
            land.SetHeights(0, 0, grid.Levels);
            land.terrainLayers = new[] { layer };

            GameObject placed = Own(Terrain.CreateTerrainGameObject(land));
            placed.layer = Root.gameObject.layer;
            placed.transform.SetParent(Root, false);
            placed.transform.localPosition = Axes.Narrow(grid.Corner);
            // Its collider was made at the origin.
            Physics.SyncTransforms();
            Terrain terrain = placed.GetComponent<Terrain>();
            if (look.terrainMaterial != null)
            {
                terrain.materialTemplate = look.terrainMaterial;
            }
            return terrain;
        }

        private T Own<T>(T made) where T : Object
        {
            owned.Add(made);
            return made;
        }
    }
}
