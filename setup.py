from glob import glob

from setuptools import find_packages, setup

NAME = "pactref_ros"
NODES = ["asr", "disfluency", "detector", "resolver", "table"]

setup(
    name=NAME,
    version="0.1.0",
    description="Lets a robot pick the puzzle piece a person means, and learn what they call it",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    include_package_data=True,
    zip_safe=False,
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*")),
    ],
    install_requires=["numpy>=1.21"],
    entry_points={
        "console_scripts": [
            f"pactref = {NAME}.cli.main:main",
        ]
    },
)
