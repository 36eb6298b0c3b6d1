using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
    public enum ShadowCastingMode { Off, On }

    public class RenderPipelineAsset : Object
    {
        public Material defaultMaterial { get; set; }
        public Material defaultTerrainMaterial { get; set; }
    }

    public static class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline { get; set; }
    }
}

namespace UnityEngine
{
    public enum ColorSpace { Gamma, Linear }
    public enum MeshTopology { Triangles }
    public enum PrimitiveType { Quad }
    public enum TextureWrapMode { Repeat, Clamp }
    public enum TextureFormat { RGB24, RGBA32 }

    public static class QualitySettings
    {
        public static ColorSpace activeColorSpace { get; set; }
    }

    public class Material : Object
    {
        public readonly Dictionary<string, float> Floats = new();
        public string Shader;
        public Material() { }
        public Material(Material source) => (Shader, enableInstancing) = (source.Shader, source.enableInstancing);
        public static Material BuiltIn => new() { Shader = "Standard", IsShipped = true };
        public bool IsShipped { get; private set; }
        public Color color { get; set; }
        public Texture2D mainTexture { get; set; }
        public bool enableInstancing { get; set; }
        public void SetFloat(string name, float value) => Floats[name] = value;
    }

    public class Texture2D : Object
    {
        public byte[] File;
        public bool HasAlpha = true, IsReadable = true;
        private Color[] pixels, uploaded;
        public Texture2D(int width, int height) => (this.width, this.height, pixels) = (width, height, new Color[width * height]);
        public Texture2D(int width, int height, TextureFormat format, bool mipChain) : this(width, height) => HasAlpha = format != TextureFormat.RGB24;
        public int width { get; }
        public int height { get; }
        public Color[] GetPixels32() => IsReadable ? pixels : throw new InvalidOperationException("The texture is not readable.");
        public void SetPixels32(Color[] colours) => pixels = colours;
        public TextureWrapMode wrapMode { get; set; }
        public void SetPixel(int x, int y, Color colour) => pixels[y * width + x] = colour;
        public void Apply(bool updateMipmaps = true, bool makeNoLongerReadable = false) =>
            (uploaded, IsReadable) = ((Color[])pixels.Clone(), !makeNoLongerReadable);

        /// <summary>Rows run from the bottom up, as v does.</summary>
        public void SetPixelData(byte[] data, int mipLevel)
        {
            int step = HasAlpha ? 4 : 3;
            pixels = pixels.Select((_, i) => new Color(data[step * i] / 255f, data[step * i + 1] / 255f, data[step * i + 2] / 255f)).ToArray();
        }

        public Color Sample(float u, float v) => uploaded[Math.Min((int)(v * height), height - 1) * width + Math.Min((int)(u * width), width - 1)];
    }

    public static class ImageConversion
    {
        /// <summary>It knows PNG and JPEG. Every picture is one white pixel.</summary>
        public static bool LoadImage(this Texture2D texture, byte[] data, bool markNonReadable)
        {
            (texture.File, texture.HasAlpha, texture.IsReadable) = (data, data[0] == 0x89, !markNonReadable);
            texture.SetPixel(0, 0, Color.white);
            return data[0] is 0x89 or 0xff;
        }
    }

    /// <summary>Indices have 16 bits unless the format says otherwise, and changing it clears them.</summary>
    public class Mesh : Object
    {
        public readonly Dictionary<int, Vector4[]> WideUvs = new();
        private IndexFormat format;
        public bool isReadable { get; set; } = true;
        public int subMeshCount { get; set; }
        public int vertexCount { get; set; }
        public Bounds bounds { get; set; }
        public Vector3[] vertices { get; private set; }
        public Vector3[] normals { get; private set; }
        public Vector2[] uv { get; private set; }
        public Color[] colors { get; private set; }
        public int[] triangles { get; private set; }
        public IndexFormat indexFormat { get => format; set => (format, triangles) = (value, null); }

        public void SetVertices(Vector3[] values)
        {
            var around = new Bounds(values.FirstOrDefault(), default);
            Array.ForEach(values, value => around.Encapsulate(value));
            (vertices, vertexCount, bounds) = (values, values.Length, around);
        }

        public void SetNormals(Vector3[] values) => normals = PerVertex(values);
        public void SetUVs(int channel, Vector2[] values) => uv = PerVertex(values);
        public void SetUVs(int channel, Vector4[] values) => WideUvs[channel] = PerVertex(values);
        public void SetColors(Color[] values) => colors = PerVertex(values);

        public void SetIndices(int[] indices, MeshTopology topology, int submesh) =>
            triangles = indices.Max() >= vertexCount ? throw new ArgumentException("An index is out of bounds.")
            : Array.ConvertAll(indices, index => format == IndexFormat.UInt16 ? (ushort)index : index);

        private T[] PerVertex<T>(T[] values) => values.Length == vertexCount ? values : throw new ArgumentException("The sizes differ.");
    }

    public class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
    public class MeshRenderer : Renderer { }
    public class SkinnedMeshRenderer : Renderer { public Mesh sharedMesh { get; set; } }

    public class Renderer : Component
    {
        private Material[] materials = Array.Empty<Material>();
        public bool enabled { get; set; } = true;
        public ShadowCastingMode shadowCastingMode { get; set; } = ShadowCastingMode.On;
        public Material[] sharedMaterials { get => (Material[])materials.Clone(); set => materials = (Material[])value.Clone(); }
        public Material sharedMaterial { get => materials[0]; set => materials = new[] { value }; }
    }

    public struct LOD
    {
        public float screenRelativeTransitionHeight;
        public Renderer[] renderers;
        public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) => (this.screenRelativeTransitionHeight, this.renderers) = (screenRelativeTransitionHeight, renderers);
    }

    /// <summary>Setting its levels measures it again.</summary>
    public class LODGroup : Component
    {
        private LOD[] levels = Array.Empty<LOD>();
        public float size { get; set; }
        public Vector3 localReferencePoint { get; set; }
        public LOD[] GetLODs() => levels;
        public void SetLODs(LOD[] lods) => (levels, size, localReferencePoint) = (lods, 1, default);

        /// <summary>From this far away, a camera with a view of 60 degrees draws none of it.</summary>
        public float CulledFrom()
        {
            float scale = new[] { 0, 1, 2 }.Max(axis => Math.Abs(transform.lossyScale[axis]));
            return size * scale / (2 * MathF.Tan(30 * Mathf.Deg2Rad) * levels[^1].screenRelativeTransitionHeight);
        }
    }

    public class TerrainLayer : Object
    {
        public Texture2D diffuseTexture { get; set; }
        public Vector2 tileSize { get; set; }
    }

    /// <summary>A new resolution keeps the size of a cell, and so changes the terrain's.</summary>
    public class TerrainData : Object
    {
        private float[,] levels = new float[33, 33];
        public static string HolesTextureName => "holes";
        public Vector3 size { get; set; }
        public TerrainLayer[] terrainLayers { get; set; }
        public (int X, int Z)? Hole;
        public TreePrototype[] treePrototypes { get; set; } = Array.Empty<TreePrototype>();
        public TreeInstance[] treeInstances { get; set; } = Array.Empty<TreeInstance>();
        public int holesResolution => heightmapResolution - 1;

        public int heightmapResolution
        {
            get => levels.GetLength(0);
            set
            {
                if (value is < 33 or > 4097 || ((value - 1) & (value - 2)) != 0)
                {
                    throw new ArgumentException("The resolution is not 2^n + 1.");
                }
                float growth = (value - 1f) / (heightmapResolution - 1);
                (levels, size) = (new float[value, value], Vector3.Scale(size, new Vector3(growth, 1, growth)));
            }
        }

        /// <summary>By [z, x], clamped to 0 to 1 and rounded to 15 bits.</summary>
        public void SetHeights(int xBase, int yBase, float[,] heights)
        {
            for (int z = 0; z < heights.GetLength(0); z++)
            {
                for (int x = 0; x < heights.GetLength(1); x++)
                {
                    levels[yBase + z, xBase + x] = MathF.Round(Math.Clamp(heights[z, x], 0, 1) * 32766) / 32766;
                }
            }
        }

        public float GetHeight(int x, int z) => levels[z, x] * size.y;

        public float[,] GetHeights(int xBase, int yBase, int width, int height) => Block(width, height, (x, z) => levels[yBase + z, xBase + x]);

        /// <summary>True is solid.</summary>
        public bool[,] GetHoles(int xBase, int yBase, int width, int height) => Block(width, height, (x, z) => Hole != (xBase + x, yBase + z));

        private static T[,] Block<T>(int width, int height, Func<int, int, T> at)
        {
            var block = new T[height, width];
            for (int i = 0; i < block.Length; i++)
            {
                block[i / width, i % width] = at(i % width, i / width);
            }
            return block;
        }
    }

    public class TreePrototype { public GameObject prefab { get; set; } }

    public struct TreeInstance
    {
        public Vector3 position;
        public int prototypeIndex;
        public float widthScale, heightScale;
    }

    public class Terrain : Component
    {
        public Vector3 Origin;
        public TerrainData terrainData { get; set; }
        public Material materialTemplate { get; set; }
        public Vector3 GetPosition() => Origin;

        public static GameObject CreateTerrainGameObject(TerrainData data) =>
            new GameObject("Terrain").Attach(new Terrain { terrainData = data }).gameObject.Attach(new TerrainCollider { terrainData = data }).gameObject;
    }
}
