using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Groundwork
{
    /// <summary>Makes a model's materials as they are needed, through what every pipeline's shaders share.</summary>
    internal sealed class ModelMaterials
    {
        private readonly ModelMaterial[] sources;
        private readonly List<Object> owned;
        private readonly Dictionary<(int, bool), Material> materials = new();
        private readonly Dictionary<(int, bool), Texture2D> textures = new();
        private Material painted;

        /// <summary>Whatever it makes is added to <paramref name="owned"/>.</summary>
        public ModelMaterials(ModelMaterial[] sources, ModelLook look, List<Object> owned) =>
            (this.sources, Look, this.owned) = (sources, look, owned);

        private ModelLook Look { get; }

        /// <summary>Unity passes these to a shader as they are, whatever the project's colour space.</summary>
        public static Color[] VertexColours(float[] linear)
        {
            bool isGamma = QualitySettings.activeColorSpace == ColorSpace.Gamma;
            var colours = new Color[linear.Length / 3];
            for (int i = 0; i < colours.Length; i++)
            {
                var colour = new Color(linear[3 * i], linear[3 * i + 1], linear[3 * i + 2]);
                colours[i] = isGamma ? colour.gamma : colour;
            }
            return colours;
        }

        public bool IsReplaced(ModelMesh mesh) => Look.Replacing(sources[mesh.Material]) != null;

        public Material For(ModelMesh mesh)
        {
            if (IsReplaced(mesh))
            {
                return Look.Replacing(sources[mesh.Material]);
            }
            bool hasColours = mesh.Colours.Length > 0;
            if (!materials.TryGetValue((mesh.Material, hasColours), out Material material))
            {
                ModelMaterial source = sources[mesh.Material];
                bool readsColours = hasColours && Look.vertexColourMaterial != null;
                GwColour colour = hasColours && !readsColours ? source.FlatColour : source.Colour;
                material = Copy(readsColours ? Look.vertexColourMaterial : Look.material, source.Name, colour, TextureOf(mesh.Material));
                materials[(mesh.Material, hasColours)] = material;
            }
            return material;
        }

        /// <summary>The one material of all the chunks that the picture covers.</summary>
        public Material For(ModelMesh chunk, TerrainPicture picture) =>
            painted ??= Copy(Look.material, sources[chunk.Material].Name, sources[chunk.Material].Colour, Upload(picture));

        /// <summary>A layer of the picture if there is one, or else of the chunk's texture, or else of its colour.</summary>
        public TerrainLayer TerrainLayerFor(ModelMesh chunk, TerrainPicture picture, Vector3 size)
        {
            var layer = new TerrainLayer { tileSize = new Vector2(size.x, size.z) };
            owned.Add(layer);
            if (picture != null)
            {
                layer.diffuseTexture = Upload(picture);
            }
            else if (TextureOf(chunk.Material, true) is Texture2D texture)
            {
                // From the chunk's first vertex to its last, x over u is the size of one repeat.
                float repeat = (chunk.Positions[^3] - chunk.Positions[0]) / (chunk.Uvs[^2] - chunk.Uvs[0]);
                (layer.diffuseTexture, layer.tileSize) = (WithoutAlpha(texture), new Vector2(repeat, repeat));
            }
            else
            {
                layer.diffuseTexture = NewOpaqueTexture(1, 1);
                layer.diffuseTexture.SetPixel(0, 0, ToSrgb(sources[chunk.Material].FlatColour));
                layer.diffuseTexture.Apply();
            }
            return layer;
        }

        private static Color ToSrgb(GwColour linear) => new Color(linear.R, linear.G, linear.B).gamma;

        private Material Copy(Material original, string name, GwColour colour, Texture2D texture)
        {
            // The copy keeps the original's enableInstancing: a build has instancing variants only if an asset asks for them.
            var material = new Material(original) { name = name, color = ToSrgb(colour) };
            // The built-in pipeline's name, then the scriptable ones'.
            material.SetFloat("_Glossiness", 0);
            material.SetFloat("_Smoothness", 0);
            if (texture != null)
            {
                material.mainTexture = texture;
            }
            owned.Add(material);
            return material;
        }

        /// <summary>It has no alpha, which a terrain's shader would take for smoothness.</summary>
        private Texture2D NewOpaqueTexture(int width, int height)
        {
            var texture = new Texture2D(width, height, TextureFormat.RGB24, true) { wrapMode = TextureWrapMode.Clamp };
            owned.Add(texture);
            return texture;
        }

        /// <summary>Unity gives a decoded PNG an alpha channel even if the file has none.</summary>
        private Texture2D WithoutAlpha(Texture2D decoded)
        {
            Texture2D texture = NewOpaqueTexture(decoded.width, decoded.height);
            texture.wrapMode = TextureWrapMode.Repeat;
            texture.SetPixels32(decoded.GetPixels32());
            texture.Apply();
            return texture;
        }

        private Texture2D Upload(TerrainPicture picture)
        {
            Texture2D texture = NewOpaqueTexture(picture.Width, picture.Height);
            texture.SetPixelData(picture.Pixels, 0);
            texture.Apply();
            return texture;
        }

        private Texture2D TextureOf(int material, bool readable = false)
        {
            ModelMaterial source = sources[material];
            if (!textures.TryGetValue((material, readable), out Texture2D texture) && source.TextureFormat != GwTextureFormat.None)
            {
                texture = source.Pixels != null ? Upload(source.Pixels, readable) : Decode(source, readable);
                textures[(material, readable)] = texture;
            }
            return texture;
        }

        private Texture2D Upload(ModelPixels pixels, bool readable)
        {
            // Unity's first row is the bottom one.
            (int row, byte[] flipped) = (4 * pixels.Width, new byte[pixels.Rgba.Length]);
            for (int start = 0; start < flipped.Length; start += row)
            {
                Array.Copy(pixels.Rgba, start, flipped, flipped.Length - start - row, row);
            }
            var texture = new Texture2D(pixels.Width, pixels.Height, TextureFormat.RGBA32, true);
            owned.Add(texture);
            texture.SetPixelData(flipped, 0);
            texture.Apply(true, !readable);
            return texture;
        }

        private Texture2D Decode(ModelMaterial source, bool readable)
        {
            var texture = new Texture2D(1, 1) { name = source.Name };
            owned.Add(texture);
            if (texture.LoadImage(source.Texture, !readable))
            {
                return texture;
            }
            Debug.LogWarning($"The texture of \"{source.Name}\" is left out: its file is damaged.");
            return null;
        }
    }
}
