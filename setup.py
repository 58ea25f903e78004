from glob import glob

from setuptools import find_packages, setup

NAME = "pactref_ros"
NODES = ["asr", "disfluency", "detector", "resolver", "arm", "table", "recorder"]
MESSAGES = ["std", "sensor", "geometry", "visualization", "diagnostic", "trajectory"]

setup(
    name=NAME,
    version="0.1.0",
    description="Lets a robot pick the puzzle piece a person means, and learn what they call it",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={
        NAME: [
            path.removeprefix(f"{NAME}/")
            for path in glob(f"{NAME}/**/*", recursive=True)
            if "__pycache__" not in path and not path.endswith(".py")
        ]
    },
    zip_safe=False,
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml", "plugin.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*")),
    ],
    install_requires=[
        "HanTa>=1.1",
        "jinja2",
        "joblib>=1.3",
        "matplotlib>=3.6",
        "mcap>=1.1",
        "msgspec[toml]>=0.18.6",
        "numpy>=1.21",
        "opencv-python-headless>=4.5",
        "pillow",
        "platformdirs",
        "pyserial",
        "PyYAML",
        "rapidfuzz>=3",
        "rosbags>=0.11",
        "scikit-learn>=1.2",
        "scipy",
        "sounddevice",
        "soundfile",
        "soxr",
        "tqdm",
        "vosk>=0.3.45",
        "wordfreq>=3,<4",
        "zstandard",
    ],
    extras_require={
        # ROS 2 itself, as third-party wheels. Never install these over a system's ROS.
        "ros": ["ros-rclpy[fastrtps]", "ros-std-srvs", *(f"ros-{kind}-msgs" for kind in MESSAGES)],
        "gui": ["PySide6-Essentials"],
        # The second paper's neural listener, for benchmarks/photobook alone.
        "listener": ["torch", "transformers"],
        "test": ["pytest", "hypothesis"],
    },
    entry_points={
        "console_scripts": [
            f"pactref = {NAME}.cli.main:main",
            *(f"{node}_node = {NAME}.nodes.process:main" for node in NODES),
        ]
    },
)
