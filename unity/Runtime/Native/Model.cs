using System;
using System.Linq;

namespace Groundwork.Native
{
    /// <summary>What every generator returns. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Model : IDisposable
    {
        private readonly OwnedHandle handle;

        internal Model(ulong id) => handle = new OwnedHandle(id, Api.gw_model_destroy);

        /// <summary>Reads the static geometry of a glTF or GLB file.</summary>
        public static Model Read(string path)
        {
            Status.CheckVersion();
            using var text = new Utf8Strings(new[] { path });
            ulong id;
            Status.Check(Api.gw_model_read(text.Items[0], &id));
            return new Model(id);
        }

        /// <summary>Copies all of it into managed arrays.</summary>
        public ModelData ToData()
        {
            using OwnedHandle.Lease keepsTheNames = handle.Borrow();
            return new ModelData
            {
                Meshes = handle.List<GwModelMesh>(Api.gw_model_meshes).Select(CopyMesh).ToArray(),
                Materials = handle.List<GwModelMaterial>(Api.gw_model_materials).Select(CopyMaterial).ToArray(),
                Instances = Array.ConvertAll(handle.List<GwModelInstance>(Api.gw_model_instances), CopyInstance),
                Markers = Array.ConvertAll(handle.List<GwMarker>(Api.gw_model_markers), CopyMarker),
            };
        }

        /// <summary>The bytes of a binary glTF file.</summary>
        public byte[] ToGlb() => handle.List<byte>(Api.gw_model_to_glb);

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose() => handle.Dispose();

        private static ModelInstance CopyInstance(GwModelInstance instance) => new()
        {
            Name = OwnedHandle.Text(instance.Name),
            Mesh = (int)instance.Mesh,
            Position = instance.Position,
            Rotation = instance.Rotation,
            Scale = instance.Scale,
            Solid = instance.Solid != 0,
            IsTerrain = instance.IsTerrain != 0,
        };

        private static ModelMarker CopyMarker(GwMarker marker) =>
            new() { Name = OwnedHandle.Text(marker.Name), Position = marker.Position, Yaw = marker.Yaw };

        private ModelMesh CopyMesh(GwModelMesh mesh, int index)
        {
            float[] Values(GwVertexAttribute attribute) =>
                handle.List<float>((id, to, capacity, count) => Api.gw_model_vertices(id, (nuint)index, attribute, to, capacity, count));

            return new ModelMesh
            {
                Positions = Values(GwVertexAttribute.Position),
                Normals = Values(GwVertexAttribute.Normal),
                Uvs = Values(GwVertexAttribute.Uv),
                Colours = Values(GwVertexAttribute.Colour),
                Indices = handle.List<int>((id, to, capacity, count) => Api.gw_model_indices(id, (nuint)index, (uint*)to, capacity, count)),
                Material = (int)mesh.Material,
                Convex = mesh.Convex != 0,
            };
        }

        private ModelMaterial CopyMaterial(GwModelMaterial material, int index) => new()
        {
            Name = OwnedHandle.Text(material.Name),
            Colour = material.Colour,
            FlatColour = material.FlatColour,
            TextureFormat = material.Texture,
            Texture = handle.List<byte>((id, to, capacity, count) => Api.gw_model_texture(id, (nuint)index, to, capacity, count)),
            Pixels = material.Texture == GwTextureFormat.Webp ? Decode((nuint)index) : null,
        };

        /// <summary>Null if the picture is damaged.</summary>
        private ModelPixels Decode(nuint material)
        {
            GwTextureSize size = handle.Get<GwTextureSize>((id, to) => Api.gw_model_texture_size(id, material, to));
            var pixels = new ModelPixels { Width = (int)size.Width, Height = (int)size.Height, Rgba = new byte[4 * size.Width * size.Height] };
            using OwnedHandle.Lease lease = handle.Borrow();
            nuint count;
            fixed (byte* to = pixels.Rgba)
            {
                return Api.gw_model_texture_pixels(lease.Id, material, to, (nuint)pixels.Rgba.Length, &count) == GwStatus.Ok ? pixels : null;
            }
        }
    }
}
