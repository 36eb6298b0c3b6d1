using System;
using System.Collections.Generic;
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
        private readonly List<Object> owned = new();
        private readonly Dictionary<string, Transform> markers = new();
        private IEnumerator<ModelInstance> steps;

        /// <summary>
        /// Makes an object under <paramref name="parent"/>, on its layer, for each instance and marker. With
        /// <paramref name="terrain"/>, a Terrain takes the place of the model's terrain chunks.
        /// </summary>
        public ModelObjects(ModelData model, Transform parent, ModelLook look = null, TerrainGrid terrain = null)
            : this(parent, model, look, terrain)
        {
            while (MakeNext())
            {
            }
        }

        private ModelObjects(Transform parent, ModelData model, ModelLook look, TerrainGrid terrain)
        {
            var materials = new ModelMaterials(model.Materials, (look ?? new ModelLook()).Completed(), owned);
            Root = Own(Child("Model", parent)).transform;
            steps = Make(model, materials, terrain).GetEnumerator();
        }

        /// <summary>The parent of everything that was made.</summary>
        public Transform Root { get; }

        /// <summary>Null unless one was asked for.</summary>
        public Terrain Terrain { get; private set; }

        /// <summary>A named place such as "spawn", whose forward is the way it faces, or null.</summary>
        public Transform FindMarker(string name) => markers.TryGetValue(name, out Transform found) ? found : null;

        /// <summary>Destroys all of it: in play mode, at the end of the frame.</summary>
        public void Dispose()
        {
            owned.ForEach(Destroy);
            owned.Clear();
            steps = null;
        }

        /// <summary>Makes only the root, and leaves the rest to <see cref="MakeNext"/>.</summary>
        internal static ModelObjects Begin(ModelData model, Transform parent, ModelLook look, TerrainGrid terrain = null) =>
            new(parent, model, look, terrain);

        internal static GameObject Child(string name, Transform parent)
        {
            var child = new GameObject(name) { layer = parent != null ? parent.gameObject.layer : 0 };
            child.transform.SetParent(parent, false);
            return child;
        }

        /// <summary>Makes one instance, or returns false when all is made.</summary>
        internal bool MakeNext()
        {
            steps = steps?.MoveNext() == true ? steps : null;
            return steps != null;
        }

        /// <summary>Destroys the thing that was made last, or returns false when none is left.</summary>
        internal bool DestroyNext()
        {
            if (owned.Count == 0)
            {
                return false;
            }
            // Destroy waits for the end of the frame. This leaves the physics now, where it is timed.
            if (owned[^1] is GameObject placed && placed != null)
            {
                placed.SetActive(false);
            }
            Destroy(owned[^1]);
            owned.RemoveAt(owned.Count - 1);
            return true;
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

        private IEnumerable<ModelInstance> Make(ModelData model, ModelMaterials materials, TerrainGrid terrain)
        {
            bool paints = terrain != null || materials.Look.vertexColourMaterial == null;
            TerrainPicture picture = paints ? TerrainPicture.Of(model) : null;
            var meshes = new Mesh[model.Meshes.Length];
            foreach (ModelInstance instance in model.Instances)
            {
                ModelMesh source = model.Meshes[instance.Mesh];
                if (instance.IsTerrain && terrain != null)
                {
                    Terrain ??= AddTerrain(terrain, materials.TerrainLayerFor(source, picture, Axes.Narrow(terrain.Size)), materials.Look);
                }
                else if (instance.IsTerrain && picture != null)
                {
                    AddInstance(instance, source, CreateMesh(source, picture.UvsOf(instance, source), instance.Name), materials.For(source, picture));
                }
                else
                {
                    AddInstance(instance, source, meshes[instance.Mesh] ??= CreateMesh(source, source.Uvs, instance.Name), materials.For(source));
                }
                yield return instance;
            }
            foreach (ModelMarker marker in model.Markers)
            {
                Transform placed = Child(marker.Name, Root).transform;
                placed.localPosition = Axes.ToUnity(marker.Position);
                placed.localRotation = Quaternion.Euler(0, Axes.YawToUnity(marker.Yaw), 0);
                markers.TryAdd(marker.Name, placed);
            }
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
            mesh.SetIndices(Axes.TrianglesToUnity(source.Indices), MeshTopology.Triangles, 0);
            MeshShapes.NoteGenerated(mesh, source);
            return Own(mesh);
        }

        private void AddInstance(ModelInstance instance, ModelMesh source, Mesh mesh, Material material)
        {
            GameObject placed = Own(Child(instance.Name, Root));
            placed.transform.localPosition = Axes.ToUnity(instance.Position);
            placed.transform.localRotation = Axes.ToUnity(instance.Rotation);
            placed.transform.localScale = Axes.Narrow(instance.Scale);
            // The collider precedes the filter, whose mesh it would otherwise take up and cook at once.
            if (instance.Solid)
            {
                MeshCollider collider = placed.AddComponent<MeshCollider>();
                collider.convex = source.Convex && source.Indices.Length / 3 <= MeshShapes.MaxHullTriangles;
                collider.sharedMesh = mesh;
            }
            placed.AddComponent<MeshFilter>().sharedMesh = mesh;
            placed.AddComponent<MeshRenderer>().sharedMaterial = material;
        }

        private Terrain AddTerrain(TerrainGrid grid, TerrainLayer layer, ModelLook look)
        {
            // Setting the resolution changes the size, so it comes first.
            TerrainData data = Own(new TerrainData { heightmapResolution = grid.Resolution, size = Axes.Narrow(grid.Size) });
            data.SetHeights(0, 0, grid.Levels);
            data.terrainLayers = new[] { layer };

            GameObject placed = Terrain.CreateTerrainGameObject(data);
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
